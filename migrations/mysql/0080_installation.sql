-- +goose Up
-- One random token, which tells this database's cache entries from another's.
CREATE TABLE shelflife_installation (
    token CHAR(36) NOT NULL PRIMARY KEY
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
