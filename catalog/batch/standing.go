package batch

import (
	"context"
	"maps"
	"slices"
)

// Standing says how much of an applied batch its undos have taken back.
type Standing string

// The standings.
const (
	InForce      Standing = ""
	Undone       Standing = "undone"
	PartlyUndone Standing = "partly_undone"  // an undo left rows out
	InForceAgain Standing = "in_force_again" // its undo was itself undone
)

// undoTree holds applied undos, oldest first, under the batch that they undo.
type undoTree map[int64][]Batch

// setStandings works out the Standing of each batch. It is not stored, because
// an undo of an undo changes it for every batch before them.
func (s *Store) setStandings(ctx context.Context, batches []Batch) error {
	tree := undoTree{}
	for level := batches; ; {
		undone := map[int64]bool{}
		for _, b := range level {
			if b.UndoneBy != 0 && tree[b.ID] == nil {
				undone[b.ID] = true
			}
		}
		if len(undone) == 0 {
			break
		}
		level = nil
		err := s.db.WithContext(ctx).Where("undo_of IN ? AND state IN ? AND changed > 0", slices.Collect(maps.Keys(undone)), []State{Applied, Visible}).
			Order("applied_at, id").Find(&level).Error
		if err != nil {
			return err
		}
		for _, undo := range level {
			tree[undo.UndoOf] = append(tree[undo.UndoOf], undo)
		}
	}
	for i, b := range batches {
		batches[i].Standing = tree.standing(b)
	}
	return nil
}

func (t undoTree) standing(b Batch) Standing {
	undos := t[b.ID]
	if len(undos) == 0 {
		return InForce
	}
	// An undo has a row for each of the batch's, so the latest speaks for them all,
	// unless it took only some products out of a plan.
	// Its unchanged rows may have been restored by hand.
	latest, restored := undos[len(undos)-1], t.restored(b)
	switch {
	case restored <= 0:
		return InForceAgain
	case restored >= b.Total(), latest.Faulty() == 0 && latest.Rows() == b.Total() && t.intact(undos):
		return Undone
	default:
		return PartlyUndone
	}
}

// restored counts the rows of b that are undone now.
func (t undoTree) restored(b Batch) (rows int) {
	for _, undo := range t[b.ID] {
		rows += max(undo.Total()-t.restored(undo), 0)
	}
	return rows
}

// intact reports whether none of the undos has itself been taken back.
func (t undoTree) intact(undos []Batch) bool {
	return !slices.ContainsFunc(undos, func(undo Batch) bool { return t.restored(undo) > 0 })
}
