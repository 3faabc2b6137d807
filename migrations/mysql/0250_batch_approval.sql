-- +goose Up
-- "awaiting_approval" is one character longer than state allowed.
ALTER TABLE shelflife_batches
    MODIFY COLUMN state VARCHAR(32) NOT NULL,
    ADD COLUMN maker        VARCHAR(128) NOT NULL DEFAULT '',
    ADD COLUMN requested_by VARCHAR(128) NOT NULL DEFAULT '',
    ADD COLUMN requested_at DATETIME(6),
    ADD COLUMN left_out     INT NOT NULL DEFAULT 0,
    ADD COLUMN decided_by   VARCHAR(128) NOT NULL DEFAULT '',
    ADD COLUMN decided_at   DATETIME(6),
    ADD COLUMN reason       VARCHAR(255) NOT NULL DEFAULT '';
