-- +goose Up
-- It also holds the type of an event, such as batch.awaiting_approval.
ALTER TABLE shelflife_deliveries MODIFY news VARCHAR(32) NOT NULL;
