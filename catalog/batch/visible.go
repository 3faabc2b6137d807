package batch

import (
	"context"

	"gorm.io/gorm"
)

// SetVisible is MarkVisible, or if not visible MarkApplied, for some batches,
// within the transaction that stores the reason for it.
func SetVisible(tx *gorm.DB, visible bool, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	from, to := Applied, Visible
	if !visible {
		from, to = to, from
	}
	return tx.Model(&Batch{}).Where("id IN ? AND state = ?", ids, from).Update("state", to).Error
}

// PruneUnchanged deletes the rows with which an applied batch changed nothing,
// and which are no product's history. The batch keeps their count.
func (s *Store) PruneUnchanged(ctx context.Context, id int64) error {
	b, err := s.Get(ctx, id)
	if err != nil || !b.State.Committed() || b.Unchanged+b.Repeated == 0 {
		return err
	}
	unchanged := RowFilter{Outcomes: []Outcome{Unchanged, Repeated}}
	for done := 0; done < b.Rows(); done += applyChunk {
		err := unchanged.in(s.db.WithContext(ctx), id).Where("seq BETWEEN ? AND ?", done+1, done+applyChunk).Delete(&Row{}).Error
		if err != nil {
			return err
		}
	}
	return nil
}
