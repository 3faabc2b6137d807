-- +goose Up
ALTER TABLE shelflife_batch_rows ADD COLUMN old_cost BIGINT NOT NULL DEFAULT 0;
