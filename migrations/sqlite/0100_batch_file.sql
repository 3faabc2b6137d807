-- +goose Up
ALTER TABLE shelflife_batches ADD COLUMN file TEXT;
