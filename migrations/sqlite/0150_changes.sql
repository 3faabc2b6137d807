-- +goose Up
-- The change log. A row's products are those of its batch, or of its sale.
CREATE TABLE shelflife_changes (
    position INTEGER NOT NULL PRIMARY KEY,
    nonce    INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    batch_id INTEGER NOT NULL,
    sale_id  INTEGER NOT NULL,
    products INTEGER NOT NULL,
    at       DATETIME NOT NULL
);
CREATE INDEX shelflife_changes_by_batch ON shelflife_changes (batch_id);
