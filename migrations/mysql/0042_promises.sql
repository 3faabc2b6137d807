-- +goose Up
-- Times are Unix microseconds, and 0 for never.
CREATE TABLE shelflife_promises (
    batch_id       BIGINT NOT NULL PRIMARY KEY,
    revision       BIGINT NOT NULL,
    total          INT NOT NULL,
    applied_at     BIGINT NOT NULL,
    ceiling_at     BIGINT NOT NULL,
    visible_by     BIGINT NOT NULL,
    next_at        BIGINT NOT NULL,
    looked_through INT NOT NULL,
    looked         INT NOT NULL,
    cached         INT NOT NULL,
    refreshed      INT NOT NULL,
    late           INT NOT NULL,
    confirmed      INT NOT NULL,
    unanswered     BOOLEAN NOT NULL,
    published_at   BIGINT NOT NULL,
    published_by   VARCHAR(128) NOT NULL,
    doubt          VARCHAR(16) NOT NULL,
    KEY by_next (next_at),
    KEY by_ceiling (ceiling_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
