-- +goose Up
ALTER TABLE shelflife_batch_rows ADD COLUMN new_cost INTEGER NOT NULL DEFAULT 0;
