-- +goose Up
-- The state of the batch as far as the change log has it.
ALTER TABLE shelflife_batches ADD COLUMN logged_state TEXT NOT NULL DEFAULT '';
CREATE INDEX shelflife_batches_by_logged_state ON shelflife_batches (logged_state, state);
