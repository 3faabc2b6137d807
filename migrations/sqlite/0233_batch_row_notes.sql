-- +goose Up
ALTER TABLE shelflife_batch_rows ADD COLUMN stated INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shelflife_batch_rows ADD COLUMN followed_by INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shelflife_batch_rows ADD COLUMN followed_at DATETIME;
ALTER TABLE shelflife_batch_rows ADD COLUMN prior_price INTEGER;
ALTER TABLE shelflife_batch_rows ADD COLUMN short_history BOOLEAN NOT NULL DEFAULT FALSE;
