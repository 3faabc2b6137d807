-- +goose Up
-- One row while the catalogue is linked to a shop's own tables.
CREATE TABLE shelflife_links (
    id               INTEGER NOT NULL PRIMARY KEY,
    term             TEXT NOT NULL,
    definition       TEXT NOT NULL,
    edited_here      INTEGER NOT NULL,
    written_back     INTEGER NOT NULL,
    every            INTEGER NOT NULL, -- nanoseconds
    position         TEXT NOT NULL,
    paused_by        TEXT NOT NULL,
    compare_requests INTEGER NOT NULL,
    compared_rows    INTEGER NOT NULL,
    read_at          DATETIME NOT NULL,
    compared_at      DATETIME,
    written_at       DATETIME,
    read_error       TEXT NOT NULL,
    compare_error    TEXT NOT NULL,
    write_error      TEXT NOT NULL
);
