-- +goose Up
-- The rows that the link could not settle by itself.
CREATE TABLE shelflife_link_notes (
    product_id BIGINT NOT NULL,
    kind       VARCHAR(16) NOT NULL,
    sku        VARCHAR(64) NOT NULL,
    problem    TEXT,
    theirs     MEDIUMTEXT,
    ours       VARCHAR(64) NOT NULL,
    found_at   DATETIME(6) NOT NULL,
    batch_id   BIGINT NOT NULL,
    keep_ours  BOOLEAN NOT NULL,
    recheck    BOOLEAN NOT NULL,
    PRIMARY KEY (product_id, kind),
    KEY by_kind (kind, batch_id),
    KEY by_recheck (recheck)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
