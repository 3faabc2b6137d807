-- +goose Up
CREATE TABLE shelflife_submissions (
    secret_hash CHAR(64) NOT NULL PRIMARY KEY,
    at          DATETIME(6) NOT NULL,
    answer      MEDIUMTEXT NOT NULL,
    KEY by_time (at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
