-- +goose Up
-- A planned change has the id of the batch that planned it. Its values are lasting offers.
CREATE TABLE shelflife_plans (
    id           INTEGER NOT NULL PRIMARY KEY,
    name         TEXT NOT NULL,
    actor        TEXT NOT NULL,
    effective_at DATETIME NOT NULL,
    products     INTEGER NOT NULL DEFAULT 0,
    edited       INTEGER NOT NULL DEFAULT 0,
    stored_by    INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX shelflife_plans_by_time ON shelflife_plans (stored_by, effective_at);
