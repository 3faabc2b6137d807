-- +goose Up
-- An index of products' attributes, which stay the only record of the values.
CREATE TABLE shelflife_field_values (
    field_id   BIGINT NOT NULL,
    product_id BIGINT NOT NULL,
    term       VARCHAR(255) NOT NULL,
    PRIMARY KEY (field_id, product_id),
    KEY by_term (field_id, term)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
