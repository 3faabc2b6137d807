-- +goose Up
-- One row: how far shelflife_field_values has followed the change log.
CREATE TABLE shelflife_field_cursor (
    id       INTEGER NOT NULL PRIMARY KEY,
    position INTEGER NOT NULL,
    seq      INTEGER NOT NULL
);
