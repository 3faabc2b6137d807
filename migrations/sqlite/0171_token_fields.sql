-- +goose Up
ALTER TABLE shelflife_tokens ADD COLUMN only_fields TEXT NOT NULL DEFAULT '';
