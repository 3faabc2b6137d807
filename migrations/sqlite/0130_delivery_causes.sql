-- +goose Up
ALTER TABLE shelflife_deliveries ADD COLUMN cause TEXT NOT NULL DEFAULT '';
ALTER TABLE shelflife_deliveries ADD COLUMN refused TEXT NOT NULL DEFAULT '';
