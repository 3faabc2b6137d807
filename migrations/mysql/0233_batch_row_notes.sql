-- +goose Up
ALTER TABLE shelflife_batch_rows
    ADD COLUMN stated SMALLINT NOT NULL DEFAULT 0,
    ADD COLUMN followed_by BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN followed_at DATETIME(6),
    ADD COLUMN prior_price BIGINT,
    ADD COLUMN short_history BOOLEAN NOT NULL DEFAULT FALSE;
