-- +goose Up
ALTER TABLE shelflife_batch_rows ADD COLUMN new_cost BIGINT NOT NULL DEFAULT 0;
