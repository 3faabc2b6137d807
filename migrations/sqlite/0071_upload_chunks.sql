-- +goose Up
CREATE TABLE shelflife_upload_chunks (
    upload_id INTEGER NOT NULL REFERENCES shelflife_uploads (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    data      BLOB NOT NULL,
    PRIMARY KEY (upload_id, position)
);
