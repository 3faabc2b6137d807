-- +goose Up
-- More flags of the instance that started last, for commands to follow.
ALTER TABLE shelflife_installation
    ADD COLUMN guard_percent_flag INT NOT NULL DEFAULT 50,
    ADD COLUMN prior_price_days_flag INT NOT NULL DEFAULT 0;
