package catalog

import (
	"context"
	"database/sql"

	"github.com/shelflife/shelflife/internal/database"
)

// FromPrimary returns a store whose look-ups by id and SKU, lists of ids and
// creation counter refuse a read-only server. It is for what must have every
// commit: cache fills and checkout.
func (s *Store) FromPrimary() *Store {
	with := *s
	with.primaryOnly = true
	return &with
}

// query calls scan with the rows of a query, and closes them.
func (s *Store) query(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	run := s.db.Pool().QueryContext
	if s.primaryOnly {
		conn, err := s.db.Primary(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		run = conn.QueryContext
	}
	rows, err := run(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err := scan(rows); err != nil {
		return err
	}
	return rows.Err()
}

// listings runs a query that ends in its WHERE clause. To save a fill a round
// trip, the check for a primary goes into that clause: any row proves it. Only
// an empty answer needs the check on its own.
func (s *Store) listings(ctx context.Context, query string, args []any, expected int) (found scanned, err error) {
	scan := func(rows *sql.Rows) (err error) {
		found, err = scanListings(rows, expected)
		return err
	}
	if s.primaryOnly && !s.db.IsSQLite() {
		if err := NewStore(s.db).query(ctx, query+" AND NOT "+database.ReadOnly, args, scan); err != nil || len(found.listings) > 0 {
			return found, err
		}
	}
	err = s.query(ctx, query, args, scan)
	return found, err
}
