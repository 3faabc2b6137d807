-- +goose Up
ALTER TABLE shelflife_promises ADD COLUMN pruned BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX shelflife_promises_by_pruned ON shelflife_promises (pruned, ceiling_at);
