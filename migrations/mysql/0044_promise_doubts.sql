-- +goose Up
CREATE TABLE shelflife_promise_doubts (
    id          BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    doubt       VARCHAR(16) NOT NULL,
    lasts_until BIGINT NOT NULL -- Unix microseconds
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
