-- +goose Up
ALTER TABLE shelflife_batches ADD COLUMN maker TEXT NOT NULL DEFAULT '';
ALTER TABLE shelflife_batches ADD COLUMN requested_by TEXT NOT NULL DEFAULT '';
ALTER TABLE shelflife_batches ADD COLUMN requested_at DATETIME;
ALTER TABLE shelflife_batches ADD COLUMN left_out INTEGER NOT NULL DEFAULT 0;
ALTER TABLE shelflife_batches ADD COLUMN decided_by TEXT NOT NULL DEFAULT '';
ALTER TABLE shelflife_batches ADD COLUMN decided_at DATETIME;
ALTER TABLE shelflife_batches ADD COLUMN reason TEXT NOT NULL DEFAULT '';
