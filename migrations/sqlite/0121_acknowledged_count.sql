-- +goose Up
ALTER TABLE shelflife_incidents ADD COLUMN acknowledged_count INTEGER NOT NULL DEFAULT 0;
