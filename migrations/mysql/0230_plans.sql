-- +goose Up
-- A planned change has the id of the batch that planned it. Its values are lasting offers.
CREATE TABLE shelflife_plans (
    id           BIGINT NOT NULL PRIMARY KEY,
    name         VARCHAR(255) NOT NULL,
    actor        VARCHAR(128) NOT NULL,
    effective_at DATETIME(6) NOT NULL,
    products     INT NOT NULL DEFAULT 0,
    edited       INT NOT NULL DEFAULT 0,
    stored_by    BIGINT NOT NULL DEFAULT 0,
    KEY by_time (stored_by, effective_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
