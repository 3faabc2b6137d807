-- +goose Up
CREATE TABLE shelflife_samples (
    slot             INTEGER NOT NULL,
    instance         TEXT NOT NULL,
    requests         INTEGER NOT NULL,
    errors           INTEGER NOT NULL,
    local_answers    INTEGER NOT NULL,
    filter_answers   INTEGER NOT NULL,
    redis_answers    INTEGER NOT NULL,
    database_answers INTEGER NOT NULL,
    queries          INTEGER NOT NULL,
    products_read    INTEGER NOT NULL,
    latency_seconds  REAL NOT NULL,
    p99_seconds      REAL NOT NULL,
    pool_in_use      INTEGER NOT NULL,
    pool_limit       INTEGER NOT NULL,
    PRIMARY KEY (slot, instance)
) WITHOUT ROWID;
