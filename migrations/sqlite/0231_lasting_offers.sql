-- +goose Up
-- A lasting offer is a row of a planned change, whose id is in sale_id.
ALTER TABLE shelflife_offers ADD COLUMN lasting BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE shelflife_offers ADD COLUMN edited_by INTEGER NOT NULL DEFAULT 0;
