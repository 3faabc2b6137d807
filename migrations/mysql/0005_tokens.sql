-- +goose Up
CREATE TABLE shelflife_tokens (
    id           BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name         VARCHAR(64) NOT NULL,
    role         VARCHAR(16) NOT NULL,
    secret_hash  CHAR(64) NOT NULL,
    created_by   VARCHAR(128) NOT NULL,
    created_at   DATETIME(6) NOT NULL,
    last_used_at DATETIME(6) NULL,
    UNIQUE KEY by_secret (secret_hash)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
