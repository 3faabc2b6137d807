package batch

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Options say how to apply a draft.
type Options struct {
	// Actor, if not empty, is who applies the draft. Its author stays.
	Actor string
	// Confirm accepts the guards' warnings.
	Confirm bool
	// StrictGuards makes the advisory guards need Confirm too, whatever the shop's
	// setting. The console sets it.
	StrictGuards bool
	// SkipErrors leaves out faulty rows, instead of refusing the batch. An undo always does.
	SkipErrors bool
	// PublishNow is nil to follow the shop's setting; for an undo, nil means yes
	// wherever that is allowed.
	PublishNow *bool
	// Patience is how long to wait before returning a batch that is still
	// Applying. Zero means until it is done.
	Patience time.Duration
	// OnlyFields, if not zero, refuses a draft that changes any other field.
	OnlyFields catalog.Fields
	// AskApproval makes the draft wait for a second person even if it needs none.
	// A page that promised one sets it, since the setting may have changed since.
	AskApproval bool

	// unattended makes a refused batch Failed, not Draft, since nobody will preview it.
	unattended bool
	// approves is the Attempt whose request Actor approves.
	approves int
}

// Apply carries out a draft, whole or not at all. Applying it again does
// nothing, and returns it. Faulty or unconfirmed rows give a *Refusal, and the
// batch stays a draft. Once begun, an apply goes on even if ctx ends.
//
// A draft that NeedsApproval is not carried out, but returned as AwaitingApproval.
func (s *Store) Apply(ctx context.Context, id int64, options Options) (Batch, error) {
	var timeout <-chan time.Time
	if options.Patience > 0 {
		timeout = time.After(options.Patience)
	}
	var done <-chan error
	for get := s.Get; ; get = s.getApplying {
		b, err := get(ctx, id)
		switch {
		case err != nil || b.State.Committed() || b.State == AwaitingApproval && options.approves == 0:
			return b, err
		case b.State == Rejected:
			return b, errRejected(b)
		case b.State == Discarded:
			return b, problem.Conflict("batch_discarded", "Batch %s was discarded, so it cannot be applied.", number(id))
		case b.State.Pending() || b.State == AwaitingApproval:
			if done, err = s.start(ctx, b, options); err != nil {
				return b, err
			}
		}
		var poll <-chan time.Time
		if done == nil { // another caller is applying it
			poll = time.After(pollEvery)
		}
		select {
		case <-poll:
		case failure := <-done:
			return s.outcome(ctx, id, failure)
		case <-timeout:
			return s.getApplying(ctx, id)
		case <-ctx.Done():
			return b, ctx.Err()
		}
	}
}

// ApplyOrDiscard is Apply for a caller who shows no preview: a draft that is
// refused is discarded, so that its key can be used for the corrected request.
func (s *Store) ApplyOrDiscard(ctx context.Context, id int64, options Options) (Batch, error) {
	options.unattended = true
	b, err := s.Apply(ctx, id, options)
	if len(problem.All(err)) > 0 {
		err = errors.Join(err, s.discard(ctx, id, Draft, Failed))
	}
	return b, err
}

// Submit is Stage and then ApplyOrDiscard.
func (s *Store) Submit(ctx context.Context, spec Spec, options Options, items ...Item) (Batch, error) {
	if err := s.CheckSize(len(items)); err != nil {
		return Batch{}, err
	}
	draft, err := s.Stage(ctx, spec, ItemsOf(items...))
	if err != nil {
		return Batch{}, err
	}
	return s.ApplyOrDiscard(ctx, draft.ID, options)
}

// start begins the apply. The channel is nil if another caller got there first,
// or the batch now awaits approval.
func (s *Store) start(ctx context.Context, b Batch, options Options) (<-chan error, error) {
	// Left to the commit, the refusal would stop a request that is being approved.
	if err := s.db.CheckPrimary(ctx); err != nil {
		return nil, err
	}
	if held, err := s.holdForApproval(ctx, b, options); err != nil || held {
		return nil, err
	}
	publishNow, err := s.Vet(ctx, b, options)
	if err != nil {
		return nil, err
	}
	appliedBy := options.Actor
	if appliedBy == b.Actor {
		appliedBy = ""
	}
	var approval Approval
	if options.approves != 0 {
		approval.DecidedBy, approval.DecidedAt = options.Actor, new(s.db.Now())
	}
	started := sameAttempt(s.db.WithContext(ctx), b).Updates(map[string]any{
		"state": Applying, "attempt": b.Attempt + 1, "progress": 0, "failure": nil, "touched_at": s.db.Now(),
		"applied_by": appliedBy, "publish_now": publishNow, "decided_by": approval.DecidedBy, "decided_at": approval.DecidedAt,
	})
	if started.Error != nil || started.RowsAffected == 0 {
		return nil, started.Error
	}
	b.State, b.Attempt = Applying, b.Attempt+1
	done := make(chan error, 1)
	s.applies.Go(func() { done <- s.run(s.background, b, options) }) //nolint:contextcheck // outlives the request
	return done, nil
}

// run makes one attempt, and records its outcome in the batch's state.
func (s *Store) run(ctx context.Context, b Batch, options Options) error {
	var progress atomic.Int64
	stop := s.startHeartbeat(ctx, b, &progress)
	err := s.commitWithRetries(ctx, b, options, &progress)
	stop()
	if err == nil {
		s.onApplied(ctx, b.ID)
		return nil
	}

	outcome := Batch{State: Failed, Failure: errInterrupted()}
	if problems := problem.All(err); len(problems) == 0 {
		s.log.Error("cannot apply a batch", "batch", b.ID, "error", err)
	} else if outcome.Failure = problems[0]; !options.unattended {
		outcome = Batch{State: Draft}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), heartbeatTimeout)
	defer cancel()
	// If this fails too, Run finds the batch stale.
	return errors.Join(err, sameAttempt(s.db.WithContext(ctx), b).Select("state", "failure", "applied_by").Updates(&outcome).Error)
}

// commitWithRetries commits. If products have changed under the draft, it brings
// their rows up to date and tries again, as far as the options allow.
func (s *Store) commitWithRetries(ctx context.Context, attempt Batch, options Options, progress *atomic.Int64) error {
	const tries = 5
	for range tries {
		b, err := s.Get(ctx, attempt.ID)
		if err != nil {
			return err
		}
		if err := s.vetRows(ctx, b, options); err != nil {
			return err
		}
		b.State, b.Attempt = attempt.State, attempt.Attempt
		err = s.commitOnce(ctx, b, options, progress)
		if !errors.Is(err, errStale) && !errors.Is(err, gorm.ErrDuplicatedKey) {
			return err
		}
		if err := s.recheck(ctx, b); err != nil {
			return err
		}
	}
	return problem.Conflict("batch_contended", "Other edits kept changing this batch's products, so nothing was changed. Try again.")
}

func (s *Store) commitOnce(ctx context.Context, b Batch, options Options, progress *atomic.Int64) error {
	if err := s.vetFields(ctx, b, options.OnlyFields); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		// SQLite has one writer, so no twin can come between this check and the commit.
		if twins, err := s.caseTwins(ctx, b); err != nil || len(twins) > 0 {
			return cmp.Or(err, errStale)
		}
		return commit{s.db, tx, b}.run(progress)
	})
}

// sameAttempt narrows an update to a batch that is still in the state and attempt of b.
func sameAttempt(tx *gorm.DB, b Batch) *gorm.DB {
	return inState(tx, b.ID, b.State).Where("attempt = ?", b.Attempt)
}
