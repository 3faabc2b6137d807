-- +goose Up
ALTER TABLE shelflife_channels ADD COLUMN events TEXT NOT NULL DEFAULT '';
ALTER TABLE shelflife_channels ADD COLUMN event_cursor TEXT NOT NULL DEFAULT '';
