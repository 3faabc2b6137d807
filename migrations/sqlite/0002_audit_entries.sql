-- +goose Up
CREATE TABLE shelflife_audit_entries (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      DATETIME NOT NULL,
    actor   TEXT NOT NULL,
    area    TEXT NOT NULL,
    subject TEXT NOT NULL,
    what    TEXT NOT NULL,
    words   TEXT NOT NULL
);
CREATE INDEX shelflife_audit_entries_by_area ON shelflife_audit_entries (area, id);
