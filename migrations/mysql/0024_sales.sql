-- +goose Up
-- A sale's id is that of the batch that planned it.
CREATE TABLE shelflife_sales (
    id        BIGINT NOT NULL PRIMARY KEY,
    name      VARCHAR(255) NOT NULL,
    actor     VARCHAR(128) NOT NULL,
    starts_at DATETIME(6) NOT NULL,
    ends_at   DATETIME(6),
    products  INT NOT NULL DEFAULT 0,
    ended_at  DATETIME(6),
    ended_by  BIGINT NOT NULL DEFAULT 0,
    KEY by_start (starts_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
