-- +goose Up
CREATE TABLE shelflife_promise_doubts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    doubt       TEXT NOT NULL,
    lasts_until INTEGER NOT NULL -- Unix microseconds
);
