-- +goose Up
-- SQLite has no column to widen.
SELECT 1;
