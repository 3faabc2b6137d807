-- +goose Up
-- How many of the guarded rows have only guards that viewers are not told of.
ALTER TABLE shelflife_batches ADD COLUMN privately_guarded INT NOT NULL DEFAULT 0;
