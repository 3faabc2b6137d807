-- +goose Up
CREATE TABLE shelflife_sessions (
    secret_hash CHAR(64) NOT NULL PRIMARY KEY,
    user_id     BIGINT NOT NULL,
    expires_at  DATETIME(6) NOT NULL,
    FOREIGN KEY (user_id) REFERENCES shelflife_users (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
