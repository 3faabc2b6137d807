-- +goose Up
-- The database servers that this database's cache entries were read from.
CREATE TABLE shelflife_origins (
    origin       INTEGER NOT NULL PRIMARY KEY,
    needed_until DATETIME NOT NULL
);
