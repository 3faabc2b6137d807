-- +goose Up
ALTER TABLE shelflife_batches
    ADD COLUMN plan_id BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN effective_at DATETIME(6),
    ADD COLUMN followed INT NOT NULL DEFAULT 0,
    ADD COLUMN short_histories INT NOT NULL DEFAULT 0;
