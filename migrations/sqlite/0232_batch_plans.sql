-- +goose Up
ALTER TABLE shelflife_batches ADD COLUMN plan_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shelflife_batches ADD COLUMN effective_at DATETIME;
ALTER TABLE shelflife_batches ADD COLUMN followed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shelflife_batches ADD COLUMN short_histories INTEGER NOT NULL DEFAULT 0;
