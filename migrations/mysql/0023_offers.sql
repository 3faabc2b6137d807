-- +goose Up
CREATE TABLE shelflife_offers (
    product_id    BIGINT NOT NULL,
    from_version  BIGINT NOT NULL,
    until_version BIGINT NOT NULL DEFAULT 0,
    retired_by    BIGINT NOT NULL DEFAULT 0,
    sale_id       BIGINT NOT NULL,
    starts_at     DATETIME(6) NOT NULL,
    ends_at       DATETIME(6),
    sets          SMALLINT NOT NULL,
    price         BIGINT NOT NULL,
    campaign_tag  VARCHAR(64) NOT NULL,
    weight        INT NOT NULL,
    flash_sale    BOOLEAN NOT NULL,
    PRIMARY KEY (product_id, from_version),
    KEY by_sale (sale_id, retired_by, product_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
