-- +goose Up
ALTER TABLE shelflife_lifetime_records ADD COLUMN marked_until DATETIME;
ALTER TABLE shelflife_lifetime_records ADD COLUMN unmarked_until DATETIME;
