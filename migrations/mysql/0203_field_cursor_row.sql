-- +goose Up
INSERT INTO shelflife_field_cursor (id, position, seq) VALUES (1, 0, 0);
