-- +goose Up
-- One random token, which tells this database's cache entries from another's.
CREATE TABLE shelflife_installation (
    token TEXT NOT NULL PRIMARY KEY
);
