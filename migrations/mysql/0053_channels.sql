-- +goose Up
CREATE TABLE shelflife_channels (
    id            BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    name          VARCHAR(64) NOT NULL UNIQUE,
    target_kind   VARCHAR(16) NOT NULL,
    target_url    TEXT NOT NULL,
    target_secret TEXT NOT NULL,
    target_from   TEXT NOT NULL,
    target_to     TEXT NOT NULL,
    min_severity  VARCHAR(16) NOT NULL,
    lang          VARCHAR(8) NOT NULL,
    paused        BOOLEAN NOT NULL,
    since         DATETIME(6) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
