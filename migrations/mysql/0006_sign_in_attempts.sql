-- +goose Up
CREATE TABLE shelflife_sign_in_attempts (
    id      BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name    VARCHAR(64) NOT NULL,
    address VARCHAR(64) NOT NULL,
    at      DATETIME(6) NOT NULL,
    KEY by_time (at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
