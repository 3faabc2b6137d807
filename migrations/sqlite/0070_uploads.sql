-- +goose Up
CREATE TABLE shelflife_uploads (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    actor      TEXT NOT NULL,
    name       TEXT NOT NULL,
    size       INTEGER NOT NULL,
    batch_id   INTEGER NOT NULL,
    form       TEXT NOT NULL,
    created_at DATETIME NOT NULL
);
