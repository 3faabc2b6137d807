package batch

import (
	"context"
	"errors"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// StageUndo stages the batch that restores what an applied one changed, and
// withdraws what it created. No guard applies. A row of which a field has
// been changed again becomes a Conflict, which the apply leaves alone.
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
	draft, err := s.Stage(ctx, spec, func(yield func(Item, error) bool) {
		for row, err := range s.AllRows(ctx, id, RowFilter{Outcomes: Effective()}) {
			if !yield(Item{Line: row.Line, ID: row.ProductID, undo: &row}, err) {
				return
			}
		}
	})
	if err != nil || !draft.State.Pending() {
		return draft, err
	}
	if _, err := checkSaleOpen(s.db.WithContext(ctx), draft); err != nil {
		return Batch{}, errors.Join(err, s.discard(ctx, draft.ID, Draft, Failed))
	}
	return draft, nil
}

// reverse returns the edit that takes back an applied row.
func reverse(done *Row) edit {
	if done.Outcome != Created {
		return newEdit(done.after(), done.before())
	}
	withdrawn := done.after()
	withdrawn.Status = catalog.Withdrawn
	e := newEdit(done.after(), withdrawn)
	e.fields, e.reliesOn = catalog.FieldStatus, done.Fields
	return e
}
