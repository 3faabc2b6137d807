-- +goose Up
ALTER TABLE shelflife_incidents ADD COLUMN key_prefix VARCHAR(255) NOT NULL DEFAULT '';
