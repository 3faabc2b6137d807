-- +goose Up
CREATE INDEX shelflife_batches_by_undo ON shelflife_batches (undo_of);
