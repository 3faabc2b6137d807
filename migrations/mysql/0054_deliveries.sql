-- +goose Up
CREATE TABLE shelflife_deliveries (
    message_id  VARCHAR(64) NOT NULL PRIMARY KEY,
    channel_id  BIGINT NOT NULL,
    incident_id BIGINT NOT NULL,
    news        VARCHAR(16) NOT NULL,
    attempts    INT NOT NULL,
    at          DATETIME(6) NOT NULL,
    error       TEXT NOT NULL,
    KEY by_time (at),
    KEY by_channel (channel_id, at),
    KEY by_incident (incident_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
