-- +goose Up
INSERT INTO shelflife_installation (token) VALUES (LOWER(HEX(RANDOMBLOB(16))));
