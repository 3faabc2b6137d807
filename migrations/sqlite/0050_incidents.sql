-- +goose Up
CREATE TABLE shelflife_incidents (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    kind            TEXT NOT NULL,
    scope           TEXT NOT NULL,
    count           INTEGER NOT NULL,
    first_at        DATETIME NOT NULL,
    last_at         DATETIME NOT NULL,
    sample_keys     TEXT,
    callers         TEXT,
    detail          TEXT NOT NULL,
    fix             TEXT NOT NULL,
    batch_id        INTEGER NOT NULL,
    heals_by        TEXT NOT NULL,
    acknowledged_at DATETIME,
    acknowledged_by TEXT NOT NULL,
    resolved_at     DATETIME,
    resolved_by     TEXT NOT NULL,
    trace           TEXT NOT NULL,
    witnesses       TEXT NOT NULL,
    told            TEXT NOT NULL,
    closed          BOOLEAN NOT NULL
);
CREATE INDEX shelflife_incidents_by_closed ON shelflife_incidents (closed);
CREATE INDEX shelflife_incidents_by_resolved ON shelflife_incidents (resolved_at);
CREATE INDEX shelflife_incidents_by_kind ON shelflife_incidents (kind, resolved_at);
CREATE INDEX shelflife_incidents_by_last ON shelflife_incidents (last_at);
