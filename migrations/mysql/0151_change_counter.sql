-- +goose Up
INSERT INTO shelflife_counters (name, value) VALUES ('changes', 0);
