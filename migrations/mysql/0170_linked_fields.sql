-- +goose Up
-- At most one row: the fields that belong to the shop's own table.
CREATE TABLE shelflife_linked_fields (
    id             INT NOT NULL PRIMARY KEY,
    fields         SMALLINT NOT NULL,
    attribute_keys MEDIUMTEXT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
