-- +goose Up
-- Times are Unix microseconds, and 0 for never.
CREATE TABLE shelflife_promise_rows (
    batch_id    BIGINT NOT NULL,
    product_id  BIGINT NOT NULL,
    version     BIGINT NOT NULL,
    state       TINYINT NOT NULL,
    visible_by  BIGINT NOT NULL,
    look_at     BIGINT NOT NULL,
    missed      BIGINT NOT NULL,
    old_version BIGINT NOT NULL,
    saw_new     BOOLEAN NOT NULL,
    refreshed   BOOLEAN NOT NULL,
    PRIMARY KEY (batch_id, product_id),
    KEY by_time (batch_id, visible_by),
    KEY by_look (batch_id, state, look_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
