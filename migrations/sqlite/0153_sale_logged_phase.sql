-- +goose Up
-- The phase of the sale as far as the change log has it.
ALTER TABLE shelflife_sales ADD COLUMN logged_phase TEXT NOT NULL DEFAULT 'upcoming';
CREATE INDEX shelflife_sales_by_logged_phase ON shelflife_sales (logged_phase);
