-- +goose Up
CREATE TABLE shelflife_batches (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    kind         TEXT NOT NULL,
    source       TEXT NOT NULL,
    state        TEXT NOT NULL,
    actor        TEXT NOT NULL,
    note         TEXT NOT NULL,
    undo_of      INTEGER NOT NULL,
    undone_by    INTEGER NOT NULL,
    sale_id      INTEGER NOT NULL,
    starts_at    DATETIME,
    ends_at      DATETIME,
    publish_now  BOOLEAN NOT NULL,
    fields       INTEGER NOT NULL,
    changed      INTEGER NOT NULL,
    created      INTEGER NOT NULL,
    unchanged    INTEGER NOT NULL,
    repeated     INTEGER NOT NULL,
    unmatched    INTEGER NOT NULL,
    invalid      INTEGER NOT NULL,
    conflicts    INTEGER NOT NULL,
    guarded      INTEGER NOT NULL,
    in_sale      INTEGER NOT NULL,
    progress     INTEGER NOT NULL,
    attempt      INTEGER NOT NULL,
    failure      TEXT,
    request_key  TEXT,
    request_hash TEXT NOT NULL,
    created_at   DATETIME NOT NULL,
    touched_at   DATETIME NOT NULL,
    applied_at   DATETIME
);
CREATE UNIQUE INDEX shelflife_batches_by_request ON shelflife_batches (request_key);
CREATE INDEX shelflife_batches_by_state ON shelflife_batches (state, id);
CREATE INDEX shelflife_batches_by_sale ON shelflife_batches (sale_id, id);
