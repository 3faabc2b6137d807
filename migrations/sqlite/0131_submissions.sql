-- +goose Up
CREATE TABLE shelflife_submissions (
    secret_hash TEXT NOT NULL PRIMARY KEY,
    at          DATETIME NOT NULL,
    answer      TEXT NOT NULL
);
CREATE INDEX shelflife_submissions_by_time ON shelflife_submissions (at);
