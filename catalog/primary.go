package catalog

import (
	"context"
	"database/sql"
)

// FromPrimary returns a store whose look-ups by id and SKU, lists of ids and
// creation counter refuse a read-only server, at the cost of a round trip each.
// It is for what must have every commit: cache fills and checkout.
func (s *Store) FromPrimary() *Store { return &Store{db: s.db, primaryOnly: true} }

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
