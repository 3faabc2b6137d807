-- +goose Up
CREATE TABLE shelflife_silences (
    kind    TEXT NOT NULL PRIMARY KEY,
    ends_at DATETIME NOT NULL,
    actor   TEXT NOT NULL
);
