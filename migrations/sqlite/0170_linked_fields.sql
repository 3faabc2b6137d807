-- +goose Up
-- At most one row: the fields that belong to the shop's own table.
CREATE TABLE shelflife_linked_fields (
    id             INTEGER NOT NULL PRIMARY KEY,
    fields         INTEGER NOT NULL,
    attribute_keys TEXT
);
