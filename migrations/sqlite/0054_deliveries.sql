-- +goose Up
CREATE TABLE shelflife_deliveries (
    message_id  TEXT NOT NULL PRIMARY KEY,
    channel_id  INTEGER NOT NULL,
    incident_id INTEGER NOT NULL,
    news        TEXT NOT NULL,
    attempts    INTEGER NOT NULL,
    at          DATETIME NOT NULL,
    error       TEXT NOT NULL
);
CREATE INDEX shelflife_deliveries_by_time ON shelflife_deliveries (at);
CREATE INDEX shelflife_deliveries_by_channel ON shelflife_deliveries (channel_id, at);
CREATE INDEX shelflife_deliveries_by_incident ON shelflife_deliveries (incident_id);
