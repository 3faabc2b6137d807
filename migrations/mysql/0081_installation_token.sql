-- +goose Up
INSERT INTO shelflife_installation (token) VALUES (UUID());
