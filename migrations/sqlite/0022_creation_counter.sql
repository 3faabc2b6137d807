-- +goose Up
INSERT INTO shelflife_counters (name, value) VALUES ('creations', 0);
