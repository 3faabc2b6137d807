-- +goose Up
CREATE TABLE shelflife_channels (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE,
    target_kind   TEXT NOT NULL,
    target_url    TEXT NOT NULL,
    target_secret TEXT NOT NULL,
    target_from   TEXT NOT NULL,
    target_to     TEXT NOT NULL,
    min_severity  TEXT NOT NULL,
    lang          TEXT NOT NULL,
    paused        BOOLEAN NOT NULL,
    since         DATETIME NOT NULL
);
