-- +goose Up
ALTER TABLE shelflife_incidents ADD COLUMN key_prefix TEXT NOT NULL DEFAULT '';
