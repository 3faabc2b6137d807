-- +goose Up
ALTER TABLE shelflife_channels
    ADD COLUMN events       VARCHAR(255) NOT NULL DEFAULT '',
    ADD COLUMN event_cursor VARCHAR(255) NOT NULL DEFAULT '';
