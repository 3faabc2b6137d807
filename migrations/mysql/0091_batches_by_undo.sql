-- +goose Up
CREATE INDEX by_undo ON shelflife_batches (undo_of);
