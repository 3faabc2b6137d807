-- +goose Up
CREATE TABLE shelflife_sessions (
    secret_hash TEXT NOT NULL PRIMARY KEY,
    user_id     INTEGER NOT NULL REFERENCES shelflife_users (id) ON DELETE CASCADE,
    expires_at  DATETIME NOT NULL
);
