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
//
// The undo of a planned change cancels it or, once its time has come, restores
// the values that it replaced.
func (s *Store) StageUndo(ctx context.Context, spec Spec, id int64) (Batch, error) {
	done, err := s.Get(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	if !done.State.Committed() {
		return Batch{}, problem.Conflict("batch_not_applied", "Batch %s has not been applied, so there is nothing to undo.", number(id))
	}
	if done, err = s.undoTarget(ctx, done); err != nil {
		return Batch{}, err
	}
	return s.stageUndo(ctx, spec, done, nil)
}

// stageUndo takes back the rows of the given products or, for nil, all.
func (s *Store) stageUndo(ctx context.Context, spec Spec, done Batch, productIDs []int64) (Batch, error) {
	spec.undoOf, spec.Mode, spec.EffectiveAt = done.ID, Update, nil
	if done.Kind.OfPlan() && done.PlanID != 0 {
		spec.planID, spec.EffectiveAt = done.PlanID, done.EffectiveAt
	}
	spec.kind, spec.saleID, spec.StartsAt, spec.EndsAt = SaleChange, done.SaleID, done.StartsAt, done.EndsAt
	draft, err := s.Stage(ctx, spec, func(yield func(Item, error) bool) {
		for row, err := range s.AllRows(ctx, done.ID, RowFilter{Outcomes: Effective(), ProductIDs: productIDs}) {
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
