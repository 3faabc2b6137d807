-- +goose Up
CREATE TABLE shelflife_samples (
    slot             BIGINT NOT NULL,
    instance         VARCHAR(16) NOT NULL,
    requests         BIGINT NOT NULL,
    errors           BIGINT NOT NULL,
    local_answers    BIGINT NOT NULL,
    filter_answers   BIGINT NOT NULL,
    redis_answers    BIGINT NOT NULL,
    database_answers BIGINT NOT NULL,
    queries          BIGINT NOT NULL,
    products_read    BIGINT NOT NULL,
    latency_seconds  DOUBLE NOT NULL,
    p99_seconds      DOUBLE NOT NULL,
    pool_in_use      BIGINT NOT NULL,
    pool_limit       BIGINT NOT NULL,
    PRIMARY KEY (slot, instance)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
