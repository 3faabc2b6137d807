-- +goose Up
-- A removed field keeps its row until its values have left shelflife_field_values.
CREATE TABLE shelflife_declared_fields (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    attribute_key TEXT NOT NULL,
    label         TEXT NOT NULL,
    type          TEXT NOT NULL,
    choices       TEXT,
    version       INTEGER NOT NULL,
    ready         BOOLEAN NOT NULL,
    filled_to     INTEGER NOT NULL,
    removed       BOOLEAN NOT NULL
);
