-- +goose Up
CREATE TABLE shelflife_pasted_lists (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    product_ids TEXT NOT NULL,
    unmatched   TEXT,
    created_at  DATETIME NOT NULL
);
