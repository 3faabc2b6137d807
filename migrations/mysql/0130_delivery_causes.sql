-- +goose Up
ALTER TABLE shelflife_deliveries
    ADD COLUMN cause   VARCHAR(32) NOT NULL DEFAULT '',
    ADD COLUMN refused VARCHAR(2000) NOT NULL DEFAULT '';
