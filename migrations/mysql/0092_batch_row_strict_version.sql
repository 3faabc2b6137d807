-- +goose Up
-- A strict row conflicts with any later change to its product, whichever fields that touched.
ALTER TABLE shelflife_batch_rows ADD COLUMN strict_version BOOLEAN NOT NULL DEFAULT FALSE;
