-- +goose Up
-- An index of products' attributes, which stay the only record of the values.
CREATE TABLE shelflife_field_values (
    field_id   INTEGER NOT NULL,
    product_id INTEGER NOT NULL,
    term       TEXT NOT NULL,
    PRIMARY KEY (field_id, product_id)
) WITHOUT ROWID;
CREATE INDEX shelflife_field_values_by_term ON shelflife_field_values (field_id, term);
