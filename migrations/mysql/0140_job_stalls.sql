-- +goose Up
ALTER TABLE shelflife_job_leases ADD COLUMN stalled_at DATETIME(6);
