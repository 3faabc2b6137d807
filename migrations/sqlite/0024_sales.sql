-- +goose Up
-- A sale's id is that of the batch that planned it.
CREATE TABLE shelflife_sales (
    id        INTEGER NOT NULL PRIMARY KEY,
    name      TEXT NOT NULL,
    actor     TEXT NOT NULL,
    starts_at DATETIME NOT NULL,
    ends_at   DATETIME,
    products  INTEGER NOT NULL DEFAULT 0,
    ended_at  DATETIME,
    ended_by  INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX shelflife_sales_by_start ON shelflife_sales (starts_at);
