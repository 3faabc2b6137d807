-- +goose Up
CREATE TABLE shelflife_identities (
    digest  TEXT NOT NULL PRIMARY KEY,
    issuer  TEXT NOT NULL,
    subject TEXT NOT NULL,
    name    TEXT NOT NULL UNIQUE
);
