-- +goose Up
ALTER TABLE shelflife_tokens ADD COLUMN expires_at DATETIME(6) NULL;
