package batch

import (
	"context"
	"errors"

	"github.com/shelflife/shelflife/internal/problem"
)

// FailedAfter returns the error for work that failed after Apply returned b.
// It names the batch, since any other error means that nothing changed.
func (b Batch) FailedAfter(cause error) error {
	switch {
	case cause == nil:
		return nil
	case !b.State.Committed():
		return errors.Join(errOutcomeUnknown(b.ID), cause)
	}
	return errors.Join(errFailedAfter(b.ID), cause)
}

func errFailedAfter(id int64) *problem.Error {
	return problem.Internal("batch_applied",
		"Batch %s was applied, but the database then failed, so the result cannot be shown. Do not send it again.", number(id))
}

func errOutcomeUnknown(id int64) *problem.Error {
	return problem.Unavailable("batch_outcome_unknown",
		"The database failed while batch %s was being applied, so it may or may not have been. Look at that batch before you try again.", number(id))
}

// outcome says how an attempt ended, given its error. Only the stored state
// can, since a COMMIT whose answer was lost may have taken effect.
func (s *Store) outcome(ctx context.Context, id int64, failure error) (Batch, error) {
	b, err := s.Get(ctx, id)
	switch {
	case err == nil && b.State.Committed():
		return b, nil
	case failure == nil:
		return b, errors.Join(errFailedAfter(id), err)
	case len(problem.All(failure)) == 0 && (err != nil || b.State == Applying):
		return b, errors.Join(errOutcomeUnknown(id), failure)
	}
	return b, failure
}

// getApplying is Get for a batch whose apply goes on whatever Get returns.
func (s *Store) getApplying(ctx context.Context, id int64) (Batch, error) {
	b, err := s.Get(ctx, id)
	return b, Batch{ID: id, State: Applying}.FailedAfter(err)
}
