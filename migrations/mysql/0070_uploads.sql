-- +goose Up
CREATE TABLE shelflife_uploads (
    id         BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    actor      VARCHAR(128) NOT NULL,
    name       VARCHAR(255) NOT NULL,
    size       BIGINT NOT NULL,
    batch_id   BIGINT NOT NULL,
    form       MEDIUMTEXT NOT NULL,
    created_at DATETIME(6) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
