-- +goose Up
CREATE TABLE shelflife_counters (
    name  TEXT NOT NULL PRIMARY KEY,
    value INTEGER NOT NULL
);
