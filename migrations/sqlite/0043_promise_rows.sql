-- +goose Up
-- Times are Unix microseconds, and 0 for never.
CREATE TABLE shelflife_promise_rows (
    batch_id    INTEGER NOT NULL,
    product_id  INTEGER NOT NULL,
    version     INTEGER NOT NULL,
    state       INTEGER NOT NULL,
    visible_by  INTEGER NOT NULL,
    look_at     INTEGER NOT NULL,
    missed      INTEGER NOT NULL,
    old_version INTEGER NOT NULL,
    saw_new     BOOLEAN NOT NULL,
    refreshed   BOOLEAN NOT NULL,
    PRIMARY KEY (batch_id, product_id)
) WITHOUT ROWID;
CREATE INDEX shelflife_promise_rows_by_time ON shelflife_promise_rows (batch_id, visible_by);
CREATE INDEX shelflife_promise_rows_by_look ON shelflife_promise_rows (batch_id, state, look_at);
