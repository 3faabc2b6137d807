-- +goose Up
ALTER TABLE shelflife_incidents ADD COLUMN acknowledged_count BIGINT NOT NULL DEFAULT 0;
