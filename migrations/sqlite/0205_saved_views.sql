-- +goose Up
CREATE TABLE shelflife_saved_views (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL UNIQUE,
    query    TEXT NOT NULL,
    list_id  INTEGER NOT NULL,
    saved_by TEXT NOT NULL
);
