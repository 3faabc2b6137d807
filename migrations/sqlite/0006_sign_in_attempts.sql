-- +goose Up
CREATE TABLE shelflife_sign_in_attempts (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    address TEXT NOT NULL,
    at      DATETIME NOT NULL
);
