-- +goose Up
CREATE TABLE shelflife_lifetime_records (
    longest_ttl  BIGINT NOT NULL, -- nanoseconds
    local_lag    BIGINT NOT NULL,
    format       VARCHAR(16) NOT NULL,
    used_until   DATETIME(6) NOT NULL,
    needed_until DATETIME(6) NOT NULL,
    PRIMARY KEY (longest_ttl, local_lag, format)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
