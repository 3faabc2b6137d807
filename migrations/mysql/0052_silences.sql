-- +goose Up
CREATE TABLE shelflife_silences (
    kind    VARCHAR(16) NOT NULL PRIMARY KEY,
    ends_at DATETIME(6) NOT NULL,
    actor   VARCHAR(128) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
