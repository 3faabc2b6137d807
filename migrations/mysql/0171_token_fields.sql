-- +goose Up
ALTER TABLE shelflife_tokens ADD COLUMN only_fields VARCHAR(255) NOT NULL DEFAULT '';
