-- +goose Up
ALTER TABLE shelflife_channels ADD COLUMN prefixes VARCHAR(2000) NOT NULL DEFAULT '';
