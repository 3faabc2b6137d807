-- +goose Up
-- The database servers that this database's cache entries were read from.
CREATE TABLE shelflife_origins (
    origin       BIGINT NOT NULL PRIMARY KEY,
    needed_until DATETIME(6) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
