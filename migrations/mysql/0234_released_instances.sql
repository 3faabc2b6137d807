-- +goose Up
ALTER TABLE shelflife_lifetime_records
    ADD COLUMN marked_until DATETIME(6),
    ADD COLUMN unmarked_until DATETIME(6);
