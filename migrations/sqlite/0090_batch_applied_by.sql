-- +goose Up
ALTER TABLE shelflife_batches ADD COLUMN applied_by TEXT NOT NULL DEFAULT '';
