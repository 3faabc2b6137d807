-- +goose Up
-- One row while the catalogue is linked to a shop's own tables.
CREATE TABLE shelflife_links (
    id               INT NOT NULL PRIMARY KEY,
    term             VARCHAR(32) NOT NULL,
    definition       VARCHAR(64) NOT NULL,
    edited_here      SMALLINT NOT NULL,
    written_back     SMALLINT NOT NULL,
    every            BIGINT NOT NULL, -- nanoseconds
    position         VARCHAR(80) NOT NULL,
    paused_by        VARCHAR(128) NOT NULL,
    compare_requests BIGINT NOT NULL,
    compared_rows    BIGINT NOT NULL,
    read_at          DATETIME(6) NOT NULL,
    compared_at      DATETIME(6),
    written_at       DATETIME(6),
    read_error       TEXT NOT NULL,
    compare_error    TEXT NOT NULL,
    write_error      TEXT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
