-- +goose Up
-- What the link knows of each product's row. Those with a due_at wait to be written back.
CREATE TABLE shelflife_link_records (
    product_id BIGINT NOT NULL PRIMARY KEY,
    presence   VARCHAR(8) NOT NULL,
    agreed     TEXT NOT NULL,
    written    TEXT NOT NULL,
    version    BIGINT NOT NULL,
    queued_at  DATETIME(6),
    due_at     DATETIME(6),
    attempts   INT NOT NULL,
    KEY by_presence (presence),
    KEY by_queue (queued_at),
    KEY by_due (due_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
