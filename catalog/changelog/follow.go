package changelog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// checkTimeout is far below the time allowed for listing a large batch, so that a
// stalled connection is soon given up.
const checkTimeout = 2 * time.Second

var errUnlogged = errors.New("a batch that an earlier release applied is not in the change log yet")

// A followerCursor is the log's head, and the mark that AnnounceReplacement left last.
type followerCursor struct {
	anchor
	replacement int64
}

const followerFormat = "%x-%x-%x"

// Follow names the products that batches have changed since a cursor, with their
// new versions. It is a cachesvc.Source's Changes, and has that one's contract.
// Sales are left out, since an entry holds its sales and switches by itself.
//
// Given no cursor, it starts with the batches that are not yet visible: of the
// others, Redis holds nothing older.
func (l *Log) Follow(ctx context.Context, cursor string, changed func(id, version int64)) (next string, err error) {
	checkCtx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	conn, err := l.db.Primary(checkCtx) // a replica would say that nothing has changed
	if err != nil {
		return "", err
	}
	defer conn.Close()
	head, err := l.completeHead(checkCtx, conn)
	if err != nil {
		return "", err
	}
	next = fmt.Sprintf(followerFormat, head.Position, head.Nonce, head.replacement)
	switch cursor {
	case next:
		return next, nil
	case "":
		return next, l.listVersions(ctx, conn, changed, "shelflife_batches", "b.id", "b.state = ? ORDER BY b.applied_at", stateApplied)
	}

	var from followerCursor
	if _, err := fmt.Sscanf(cursor, followerFormat, &from.Position, &from.Nonce, &from.replacement); err != nil {
		return "", fmt.Errorf("read the cursor %q: %w", cursor, err)
	}
	if ok, err := from.leadsTo(checkCtx, conn, head); !ok {
		return "", err
	}
	return next, l.listVersions(ctx, conn, changed, "shelflife_changes", "b.batch_id",
		"b.position > ? AND b.position <= ? AND b.cause = ? ORDER BY b.position", from.Position, head.Position, BatchApplied)
}

// completeHead returns the head only if the log has every batch that has committed.
// An instance of the first release logs none, and RunAppender may be late with them.
func (l *Log) completeHead(ctx context.Context, conn *sql.Conn) (head followerCursor, err error) {
	var unlogged bool
	query := fmt.Sprintf(`SELECT
		COALESCE((SELECT MAX(position) FROM shelflife_changes), 0),
		COALESCE((SELECT nonce FROM shelflife_changes ORDER BY position DESC LIMIT 1), 0),
		(SELECT value FROM shelflife_counters WHERE name = 'replacement'),
		EXISTS (SELECT 1 FROM %s WHERE logged_state = '' AND state IN ('%s', '%s'))`,
		l.withIndex("shelflife_batches", "by_logged_state"), stateApplied, stateVisible)
	if err = conn.QueryRowContext(ctx, query).Scan(&head.Position, &head.Nonce, &head.replacement, &unlogged); err == nil && unlogged {
		err = errUnlogged
	}
	return head, err
}

// leadsTo reports whether the entries between two cursors are all that has happened.
func (c followerCursor) leadsTo(ctx context.Context, conn *sql.Conn, head followerCursor) (bool, error) {
	if c.replacement != head.replacement || c.Position > head.Position {
		return false, nil
	}
	var entries int64
	err := conn.QueryRowContext(ctx, "SELECT COUNT(*) FROM shelflife_changes WHERE position BETWEEN ? AND ? AND (position > ? OR nonce = ?)",
		c.Position, head.Position, c.Position, c.Nonce).Scan(&entries)
	return err == nil && entries == head.Position-max(c.Position, 1)+1, err
}

// listVersions calls changed for each product of the batches that a table, as b, names.
func (l *Log) listVersions(ctx context.Context, conn *sql.Conn, changed func(id, version int64), table, batchID, where string, args ...any) error {
	// CROSS JOIN keeps SQLite from starting with the batches' rows.
	rows, err := conn.QueryContext(ctx, fmt.Sprintf(
		"SELECT r.product_id, r.version FROM %s b CROSS JOIN %s WHERE r.batch_id = %s AND r.outcome IN ('changed', 'created') AND %s",
		table, l.withIndex("shelflife_batch_rows r", "PRIMARY"), batchID, where), args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id, version int64
		if err := rows.Scan(&id, &version); err != nil {
			return err
		}
		changed(id, version)
	}
	return rows.Err()
}

// AnnounceReplacement makes every caller of Follow start again. It is for a cached
// product that is about to be replaced for a reason that the log does not show.
func (l *Log) AnnounceReplacement(ctx context.Context) error {
	return l.db.WithContext(ctx).Exec("UPDATE shelflife_counters SET value = ? WHERE name = 'replacement'", rand.Int64()).Error
}

// HasLatest reports whether logged batches made the stored versions of all the
// products, which must be distinct. Otherwise plain SQL made one.
func (l *Log) HasLatest(ctx context.Context, ids []int64) (bool, error) {
	var logged int
	err := l.db.WithContext(ctx).Raw(`SELECT COUNT(*) FROM shelflife_products p WHERE id IN ? AND EXISTS (
		SELECT 1 FROM shelflife_batch_rows r JOIN shelflife_changes c ON c.batch_id = r.batch_id AND c.cause = ?
		WHERE r.product_id = p.id AND r.version = p.version AND r.outcome IN ('changed', 'created'))`, ids, BatchApplied).Scan(&logged).Error
	return logged == len(ids), err
}
