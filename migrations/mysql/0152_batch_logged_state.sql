-- +goose Up
-- The state of the batch as far as the change log has it.
ALTER TABLE shelflife_batches
    ADD COLUMN logged_state VARCHAR(16) NOT NULL DEFAULT '',
    ADD KEY by_logged_state (logged_state, state);
