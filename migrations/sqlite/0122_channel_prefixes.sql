-- +goose Up
ALTER TABLE shelflife_channels ADD COLUMN prefixes TEXT NOT NULL DEFAULT '';
