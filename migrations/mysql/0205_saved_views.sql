-- +goose Up
CREATE TABLE shelflife_saved_views (
    id       BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name     VARCHAR(64) NOT NULL,
    query    TEXT NOT NULL,
    list_id  BIGINT NOT NULL,
    saved_by VARCHAR(255) NOT NULL,
    UNIQUE KEY by_name (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
