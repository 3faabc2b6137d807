-- +goose Up
ALTER TABLE shelflife_promises
    ADD COLUMN pruned BOOLEAN NOT NULL DEFAULT FALSE,
    ADD KEY by_pruned (pruned, ceiling_at);
