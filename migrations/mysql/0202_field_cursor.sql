-- +goose Up
-- One row: how far shelflife_field_values has followed the change log.
CREATE TABLE shelflife_field_cursor (
    id       INT NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL,
    seq      INT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
