package catalog

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"gorm.io/gorm"
)

// Creations returns a counter that every transaction which creates products
// raises. While it stands still, Shelflife has created none.
func (s *Store) Creations(ctx context.Context) (count int64, err error) {
	err = s.eachNumber(ctx, func(value int64) { count = value }, selectCreations)
	return count, err
}

const selectCreations = "SELECT value FROM shelflife_counters WHERE name = 'creations'"

// RaiseCreations raises the counter, and returns the value to store in the
// creation column of the products that tx creates. Creators take turns from
// here to their commit, so values become visible in order.
func RaiseCreations(tx *gorm.DB) (count int64, err error) {
	if err := tx.Exec("UPDATE shelflife_counters SET value = value + 1 WHERE name = 'creations'").Error; err != nil {
		return 0, err
	}
	err = tx.Raw(selectCreations).Scan(&count).Error
	return count, err
}

// CountInserted makes those of the products that plain SQL inserted count as
// created now, so that whoever follows the counter learns of them.
func (s *Store) CountInserted(ctx context.Context, ids []int64) error {
	for chunk := range slices.Chunk(ids, keysPerQuery) {
		var inserted []int64
		err := s.db.WithContext(ctx).Raw("SELECT id FROM shelflife_products WHERE id IN ? AND creation = 0", chunk).Scan(&inserted).Error
		if err == nil && len(inserted) > 0 {
			err = s.db.Write(ctx, func(tx *gorm.DB) error {
				creation, err := RaiseCreations(tx)
				if err != nil {
					return err
				}
				return tx.Exec("UPDATE shelflife_products SET creation = ? WHERE id IN ?", creation, inserted).Error
			})
		}
		if err != nil {
			return fmt.Errorf("count the products that SQL inserted: %w", err)
		}
	}
	return nil
}

// EachID calls visit with the id of every product, withdrawn ones too.
func (s *Store) EachID(ctx context.Context, visit func(id int64)) error {
	return s.eachNumber(ctx, visit, "SELECT id FROM shelflife_products")
}

// EachIDCreatedAfter calls visit with the id of every product that Shelflife
// has created since Creations returned the given count.
func (s *Store) EachIDCreatedAfter(ctx context.Context, creations int64, visit func(id int64)) error {
	return s.eachNumber(ctx, visit, "SELECT id FROM shelflife_products WHERE creation > ?", creations)
}

func (s *Store) eachNumber(ctx context.Context, visit func(int64), query string, args ...any) error {
	return s.query(ctx, query, args, func(rows *sql.Rows) error {
		var number int64
		for rows.Next() {
			if err := rows.Scan(&number); err != nil {
				return err
			}
			visit(number)
		}
		return nil
	})
}
