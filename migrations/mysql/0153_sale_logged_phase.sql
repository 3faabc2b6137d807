-- +goose Up
-- The phase of the sale as far as the change log has it.
ALTER TABLE shelflife_sales
    ADD COLUMN logged_phase VARCHAR(16) NOT NULL DEFAULT 'upcoming',
    ADD KEY by_logged_phase (logged_phase);
