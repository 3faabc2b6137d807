-- +goose Up
-- Prices are in the currency's minor unit. Plain SQL need only give sku, name, price and currency.
CREATE TABLE shelflife_products (
    id           INTEGER PRIMARY KEY,
    sku          TEXT NOT NULL,
    sku_key      TEXT COLLATE NOCASE GENERATED ALWAYS AS (LOWER(sku)) STORED,
    name         TEXT COLLATE NOCASE NOT NULL,
    description  TEXT NOT NULL DEFAULT '',
    price        INTEGER NOT NULL,
    currency     TEXT NOT NULL,
    floor_price  INTEGER NOT NULL DEFAULT 0,
    campaign_tag TEXT NOT NULL DEFAULT '',
    weight       INTEGER NOT NULL DEFAULT 0,
    flash_sale   BOOLEAN NOT NULL DEFAULT FALSE,
    attributes   TEXT NOT NULL DEFAULT '{}',
    status       TEXT NOT NULL DEFAULT 'on_sale',
    version      INTEGER NOT NULL DEFAULT 1,
    creation     INTEGER NOT NULL DEFAULT 0,
    created_at   DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    updated_at   DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX shelflife_products_by_sku ON shelflife_products (sku_key);
CREATE INDEX shelflife_products_by_name ON shelflife_products (name);
CREATE INDEX shelflife_products_by_price ON shelflife_products (price);
CREATE INDEX shelflife_products_by_tag ON shelflife_products (campaign_tag);
CREATE INDEX shelflife_products_by_creation ON shelflife_products (creation);
CREATE INDEX shelflife_products_by_update ON shelflife_products (updated_at);
