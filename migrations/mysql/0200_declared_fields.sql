-- +goose Up
-- A removed field keeps its row until its values have left shelflife_field_values.
CREATE TABLE shelflife_declared_fields (
    id            BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    attribute_key VARCHAR(64) NOT NULL,
    label         VARCHAR(64) NOT NULL,
    type          VARCHAR(16) NOT NULL,
    choices       MEDIUMTEXT NULL,
    version       BIGINT NOT NULL,
    ready         BOOLEAN NOT NULL,
    filled_to     BIGINT NOT NULL,
    removed       BOOLEAN NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
