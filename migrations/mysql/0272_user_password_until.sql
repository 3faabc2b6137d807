-- +goose Up
ALTER TABLE shelflife_users ADD COLUMN password_until DATETIME(6) NULL;
