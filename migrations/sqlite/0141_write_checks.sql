-- +goose Up
-- Raised to show that the database takes writes.
INSERT INTO shelflife_counters (name, value) VALUES ('write_checks', 0);
