-- +goose Up
CREATE TABLE shelflife_lifetime_records (
    longest_ttl  INTEGER NOT NULL, -- nanoseconds
    local_lag    INTEGER NOT NULL,
    format       TEXT NOT NULL,
    used_until   DATETIME NOT NULL,
    needed_until DATETIME NOT NULL,
    PRIMARY KEY (longest_ttl, local_lag, format)
);
