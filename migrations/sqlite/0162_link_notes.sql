-- +goose Up
-- The rows that the link could not settle by itself.
CREATE TABLE shelflife_link_notes (
    product_id INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    sku        TEXT NOT NULL,
    problem    TEXT,
    theirs     TEXT,
    ours       TEXT NOT NULL,
    found_at   DATETIME NOT NULL,
    batch_id   INTEGER NOT NULL,
    keep_ours  BOOLEAN NOT NULL,
    recheck    BOOLEAN NOT NULL,
    PRIMARY KEY (product_id, kind)
);
CREATE INDEX shelflife_link_notes_by_kind ON shelflife_link_notes (kind, batch_id);
CREATE INDEX shelflife_link_notes_by_recheck ON shelflife_link_notes (recheck);
