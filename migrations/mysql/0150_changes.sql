-- +goose Up
-- The change log. A row's products are those of its batch, or of its sale.
CREATE TABLE shelflife_changes (
    position BIGINT NOT NULL PRIMARY KEY,
    nonce    BIGINT NOT NULL,
    cause    VARCHAR(32) NOT NULL,
    batch_id BIGINT NOT NULL,
    sale_id  BIGINT NOT NULL,
    products INT NOT NULL,
    at       DATETIME(6) NOT NULL,
    KEY by_batch (batch_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
