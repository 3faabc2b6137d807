package catalog

import (
	"context"
	"fmt"

	"gorm.io/gorm"
)

// Creations returns a counter that every transaction which creates products
// raises. While it stands still, Shelflife has created none.
func (s *Store) Creations(ctx context.Context) (int64, error) {
	return readCreations(s.db.WithContext(ctx))
}

func readCreations(tx *gorm.DB) (count int64, err error) {
	err = tx.Raw("SELECT value FROM shelflife_counters WHERE name = 'creations'").Scan(&count).Error
	return count, err
}

// RaiseCreations raises the counter, and returns the value to store in the
// creation column of the products that tx creates. Creators take turns from
// here to their commit, so values become visible in order.
func RaiseCreations(tx *gorm.DB) (int64, error) {
	if err := tx.Exec("UPDATE shelflife_counters SET value = value + 1 WHERE name = 'creations'").Error; err != nil {
		return 0, err
	}
	return readCreations(tx)
}

// EachID calls visit with the id of every product, withdrawn ones too.
func (s *Store) EachID(ctx context.Context, visit func(id int64)) error {
	return s.eachID(ctx, visit, "SELECT id FROM shelflife_products")
}

// EachIDCreatedAfter calls visit with the id of every product that Shelflife
// has created since Creations returned the given count.
func (s *Store) EachIDCreatedAfter(ctx context.Context, creations int64, visit func(id int64)) error {
	return s.eachID(ctx, visit, "SELECT id FROM shelflife_products WHERE creation > ?", creations)
}

func (s *Store) eachID(ctx context.Context, visit func(id int64), query string, args ...any) error {
	rows, err := s.db.Pool().QueryContext(ctx, query, args...)
	if err != nil {
		return fmt.Errorf("scan product ids: %w", err)
	}
	defer rows.Close()
	var id int64
	for rows.Next() {
		if err := rows.Scan(&id); err != nil {
			return err
		}
		visit(id)
	}
	return rows.Err()
}
