-- +goose Up
-- Times are Unix microseconds, and 0 for never.
CREATE TABLE shelflife_promises (
    batch_id       INTEGER NOT NULL PRIMARY KEY,
    revision       INTEGER NOT NULL,
    total          INTEGER NOT NULL,
    applied_at     INTEGER NOT NULL,
    ceiling_at     INTEGER NOT NULL,
    visible_by     INTEGER NOT NULL,
    next_at        INTEGER NOT NULL,
    looked_through INTEGER NOT NULL,
    looked         INTEGER NOT NULL,
    cached         INTEGER NOT NULL,
    refreshed      INTEGER NOT NULL,
    late           INTEGER NOT NULL,
    confirmed      INTEGER NOT NULL,
    unanswered     BOOLEAN NOT NULL,
    published_at   INTEGER NOT NULL,
    published_by   TEXT NOT NULL,
    doubt          TEXT NOT NULL
);
CREATE INDEX shelflife_promises_by_next ON shelflife_promises (next_at);
CREATE INDEX shelflife_promises_by_ceiling ON shelflife_promises (ceiling_at);
