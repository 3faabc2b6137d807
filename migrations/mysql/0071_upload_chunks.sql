-- +goose Up
CREATE TABLE shelflife_upload_chunks (
    upload_id BIGINT NOT NULL,
    position  BIGINT NOT NULL,
    data      MEDIUMBLOB NOT NULL,
    PRIMARY KEY (upload_id, position),
    FOREIGN KEY (upload_id) REFERENCES shelflife_uploads (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
