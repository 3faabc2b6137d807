package batch

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// StageUndo stages the batch that restores what an applied one changed, and
// withdraws what it created. No guard applies. A product that has been edited
// since becomes a Conflict row, which the apply leaves alone.
func (s *Store) StageUndo(ctx context.Context, spec Spec, id int64) (Batch, error) {
	done, err := s.Get(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	if !done.State.Committed() {
		return Batch{}, problem.Conflict("batch_not_applied", "Batch %s has not been applied, so there is nothing to undo.", number(id))
	}
	spec.undoOf, spec.Mode = id, Update
	spec.kind, spec.saleID, spec.StartsAt, spec.EndsAt = SaleChange, done.SaleID, done.StartsAt, done.EndsAt
	return s.Stage(ctx, spec, func(yield func(Item, error) bool) {
		for row, err := range s.AllRows(ctx, id, RowFilter{Outcomes: Effective()}) {
			if !yield(Item{Line: row.Line, ID: row.ProductID, undo: &row}, err) {
				return
			}
		}
	})
}

// undoEdit compares values, not versions, so that a sale planned since, or an
// edit that has itself been undone, does not stand in the way.
func undoEdit(row, done *Row) error {
	row.New = row.Old.With(done.Fields, done.Old)
	if done.Outcome == Created {
		row.New = row.Old
		row.New.Status = catalog.Withdrawn
	}
	if row.New != row.Old && digest(row.Old, catalog.AllFields) != done.Digest {
		row.Fields = row.Old.Diff(row.New)
		return errEditedSince()
	}
	return nil
}

func undoOffer(row, done *Row, regular catalog.Values) error {
	row.New, row.NewOffer = regular.With(done.OldOffer, done.Old), done.OldOffer
	restored := row.New == row.Old && row.NewOffer == row.OldOffer
	if !restored && offerDigest(row.Old, row.OldOffer) != done.Digest {
		row.Fields = row.Old.Diff(row.New)
		return errEditedSince()
	}
	return nil
}

func errEditedSince() error {
	return problem.Conflict("edited_since", "This product has been edited since, so it is left as it is.")
}
