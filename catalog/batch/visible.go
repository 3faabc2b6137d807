package batch

import (
	"context"

	"gorm.io/gorm"
)

// SetVisible is MarkVisible, or if not visible MarkApplied, within the
// transaction that stores the reason for it.
func SetVisible(tx *gorm.DB, id int64, visible bool) error {
	if visible {
		return inState(tx, id, Applied).Update("state", Visible).Error
	}
	return inState(tx, id, Visible).Update("state", Applied).Error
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
