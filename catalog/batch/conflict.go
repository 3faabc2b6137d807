package batch

import (
	"context"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// CodeStale is the code of a conflict with another edit of the same product.
const CodeStale = "stale_version"

// Recheck is Get for a preview: it first turns the rows of a draft whose
// products have changed since it was staged into conflicts.
func (s *Store) Recheck(ctx context.Context, id int64) (Batch, error) {
	b, err := s.Get(ctx, id)
	if err != nil || !b.State.Pending() {
		return b, err
	}
	if err := s.markConflicts(ctx, b); err != nil {
		return b, err
	}
	return s.Get(ctx, id)
}

// markConflicts does nothing if the batch has moved on from b's state, since
// after an apply every row would look like a conflict.
func (s *Store) markConflicts(ctx context.Context, b Batch) error {
	kinds := []struct {
		join, where string
		applies     bool
		cause       *problem.Error
		seqs        []int
	}{{
		join: "p.id = r.product_id", where: "r.outcome = 'changed' AND p.version <> r.version - 1", applies: b.Changed > 0,
		cause: problem.Conflict(CodeStale, "Someone else changed this product after the batch was prepared.").On("version"),
	}, {
		join: "p.id = r.product_id", where: "r.outcome = 'created'", applies: b.Created > 0,
		cause: problem.Conflict("id_taken", "Another product took this id after the batch was prepared.").On("id"),
	}, {
		join: "p.sku_key = LOWER(r.new_sku)", applies: b.Fields.Has(catalog.FieldSKU),
		where: "(r.outcome = 'created' OR (r.outcome = 'changed' AND p.id <> r.product_id))",
		cause: problem.Conflict("sku_taken", "Another product took this SKU after the batch was prepared.").On("sku"),
	}}
	found := 0
	for i, kind := range kinds {
		if !kind.applies {
			continue
		}
		query := "SELECT r.seq FROM " + rowsJoin(s.db, "shelflife_products p") + " ON " + kind.join + " WHERE r.batch_id = ? AND " + kind.where
		if err := s.db.WithContext(ctx).Raw(query, b.ID).Scan(&kinds[i].seqs).Error; err != nil {
			return err
		}
		found += len(kinds[i].seqs)
	}
	if found == 0 {
		return nil
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		if lock := held(tx, b).Update("touched_at", s.db.Now()); lock.Error != nil || lock.RowsAffected == 0 {
			return lock.Error
		}
		for _, kind := range kinds {
			if err := failRows(tx, b.ID, kind.seqs, kind.cause); err != nil {
				return err
			}
		}
		columns, err := tally(tx, b.ID)
		if err != nil {
			return err
		}
		return held(tx, b).Updates(columns).Error
	})
}
