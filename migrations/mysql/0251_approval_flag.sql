-- +goose Up
-- The --approval of the instance that started last, for commands to follow.
ALTER TABLE shelflife_installation ADD COLUMN approval_flag VARCHAR(16) NOT NULL DEFAULT 'off';
