-- +goose Up
ALTER TABLE shelflife_batch_rows ADD COLUMN old_cost INTEGER NOT NULL DEFAULT 0;
