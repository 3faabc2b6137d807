-- +goose Up
INSERT INTO shelflife_counters (name, value) VALUES ('replacement', 0);
