-- +goose Up
CREATE TABLE shelflife_identities (
    digest  CHAR(64) NOT NULL PRIMARY KEY,
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    name    VARCHAR(64) NOT NULL,
    UNIQUE KEY by_name (name)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
