-- +goose Up
ALTER TABLE shelflife_users ADD COLUMN signed_on_at DATETIME;
