-- +goose Up
CREATE TABLE shelflife_pasted_lists (
    id          BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    product_ids MEDIUMTEXT NOT NULL,
    unmatched   MEDIUMTEXT NULL,
    created_at  DATETIME(6) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
