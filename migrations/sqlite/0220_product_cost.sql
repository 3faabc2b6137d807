-- +goose Up
-- What the shop pays, in the minor unit of the product's currency. Zero means none.
ALTER TABLE shelflife_products ADD COLUMN cost INTEGER NOT NULL DEFAULT 0;
