-- +goose Up
CREATE TABLE shelflife_offers (
    product_id    INTEGER NOT NULL,
    from_version  INTEGER NOT NULL,
    until_version INTEGER NOT NULL DEFAULT 0,
    retired_by    INTEGER NOT NULL DEFAULT 0,
    sale_id       INTEGER NOT NULL,
    starts_at     DATETIME NOT NULL,
    ends_at       DATETIME,
    sets          INTEGER NOT NULL,
    price         INTEGER NOT NULL,
    campaign_tag  TEXT NOT NULL,
    weight        INTEGER NOT NULL,
    flash_sale    BOOLEAN NOT NULL,
    PRIMARY KEY (product_id, from_version)
);
CREATE INDEX shelflife_offers_by_sale ON shelflife_offers (sale_id, retired_by, product_id);
