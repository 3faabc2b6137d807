-- +goose Up
CREATE TABLE shelflife_saved_settings (
    id       INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    document TEXT NOT NULL
);
