-- +goose Up
CREATE TABLE shelflife_audit_entries (
    id      BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    at      DATETIME(6) NOT NULL,
    actor   VARCHAR(128) NOT NULL,
    area    VARCHAR(32) NOT NULL,
    subject VARCHAR(255) NOT NULL,
    what    MEDIUMTEXT NOT NULL,
    words   MEDIUMTEXT NOT NULL,
    KEY by_area (area, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
