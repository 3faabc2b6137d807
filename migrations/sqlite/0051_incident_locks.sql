-- +goose Up
CREATE TABLE shelflife_incident_locks (
    id INTEGER PRIMARY KEY
);
