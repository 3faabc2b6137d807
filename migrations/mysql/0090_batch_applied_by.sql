-- +goose Up
ALTER TABLE shelflife_batches ADD COLUMN applied_by VARCHAR(128) NOT NULL DEFAULT '';
