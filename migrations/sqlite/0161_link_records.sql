-- +goose Up
-- What the link knows of each product's row. Those with a due_at wait to be written back.
CREATE TABLE shelflife_link_records (
    product_id INTEGER NOT NULL PRIMARY KEY,
    presence   TEXT NOT NULL,
    agreed     TEXT NOT NULL,
    written    TEXT NOT NULL,
    version    INTEGER NOT NULL,
    queued_at  DATETIME,
    due_at     DATETIME,
    attempts   INTEGER NOT NULL
);
CREATE INDEX shelflife_link_records_by_presence ON shelflife_link_records (presence);
CREATE INDEX shelflife_link_records_by_queue ON shelflife_link_records (queued_at);
CREATE INDEX shelflife_link_records_by_due ON shelflife_link_records (due_at);
