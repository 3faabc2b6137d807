package batch

import (
	"context"
	"encoding/json"
	"errors"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Decision says who answers a request for approval, and which request they saw.
type Decision struct {
	Actor string
	// Attempt is the batch's, as it was shown.
	Attempt int
}

// Approve applies a batch that awaits approval, with the options' PublishNow and
// Patience. Without a PublishNow, the request's stands.
func (s *Store) Approve(ctx context.Context, id int64, decision Decision, options Options) (Batch, error) {
	b, err := s.Recheck(ctx, id)
	if err != nil {
		return b, err
	}
	if b.DecidedBy != "" && (b.State == Applying || b.State.Committed()) { // a second click, or a second approver
		return b, nil
	}
	if err := b.checkDecision(decision); err != nil {
		return b, err
	}
	approved := b.approved()
	approved.Actor, approved.Patience, approved.PublishNow = decision.Actor, options.Patience, options.PublishNow
	if approved.PublishNow == nil {
		approved.PublishNow = new(b.PublishNow && s.settings().PublishPolicy.Allowed())
	}
	return s.Apply(ctx, id, approved)
}

// approved returns the options that apply the batch as it was asked for. Its
// guards and faulty rows were accepted then, and are shown to the approver.
func (b Batch) approved() Options {
	return Options{Confirm: true, SkipErrors: true, unattended: true, approves: b.Attempt}
}

// Reject ends a batch that awaits approval. It keeps its rows, and its key.
func (s *Store) Reject(ctx context.Context, id int64, decision Decision, reason string) error {
	b, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	if err := b.checkDecision(decision); err != nil {
		return err
	}
	reason, fault := catalog.ParseLine(reason, MaxNoteLength)
	switch {
	case fault != nil:
		return fault.On("reason")
	case reason == "":
		return problem.Invalid("required", "Say why, so that the author knows what to change.").On("reason")
	}
	now := s.db.Now()
	return s.endRequest(ctx, b, decision.Actor, i18n.Say("Rejected batch %s: %s", number(id), reason), map[string]any{
		"state": Rejected, "decided_by": decision.Actor, "decided_at": now, "reason": reason, "touched_at": now,
	})
}

// Withdraw discards a batch that awaits approval, for someone whom it Involves.
func (s *Store) Withdraw(ctx context.Context, id int64, actor string) error {
	b, err := s.Get(ctx, id)
	switch {
	case err != nil:
		return err
	case b.State != AwaitingApproval:
		return errNotWaiting(id)
	case !b.Involves(actor):
		return problem.Forbidden("not_requester", "Only those who made batch %s can withdraw it. Reject it instead, with a reason.", number(id))
	}
	err = s.endRequest(ctx, b, actor, i18n.Say("Withdrew the request for approval of batch %s", number(id)), map[string]any{
		"state": Discarded, "touched_at": s.db.Now(),
	})
	if err != nil {
		return err
	}
	return s.discard(ctx, id, Discarded)
}

func (s *Store) endRequest(ctx context.Context, b Batch, actor string, what i18n.Phrase, columns map[string]any) error {
	return s.db.Write(ctx, func(tx *gorm.DB) error {
		moved, err := transition(tx, b, actor, what, columns)
		if err == nil && !moved {
			return errNotWaiting(b.ID)
		}
		return err
	})
}

func (b Batch) checkDecision(decision Decision) error {
	switch {
	case b.State == Rejected:
		return errRejected(b)
	case b.Stopped() && b.Failure != nil:
		return b.Failure
	case b.State != AwaitingApproval:
		return errNotWaiting(b.ID)
	case decision.Actor == "" || b.Involves(decision.Actor):
		return problem.Forbidden("own_batch", "You made batch %s, asked for its approval or made its token, so someone else must decide.", number(b.ID))
	case decision.Attempt != b.Attempt:
		return problem.Conflict(codeApprovalOutdated, "Batch %s has been sent for approval again since you opened it. Look at it again.", number(b.ID))
	}
	return nil
}

const codeApprovalOutdated = "approval_outdated"

func errConflictSinceRequest(b Batch) error {
	return problem.Conflict(codeApprovalOutdated, "Since approval was asked for, other changes have come into conflict with %s of its rows, so nothing was changed.", number(b.Faulty()-b.LeftOut))
}

func errNotWaiting(id int64) error {
	return problem.Conflict("batch_not_waiting", "Batch %s is not awaiting approval.", number(id))
}

func errRejected(b Batch) error {
	return problem.Conflict("batch_rejected", "%s rejected batch %s: %s", b.DecidedBy, number(b.ID), b.Reason)
}

// stopIfOutdated fails a batch that awaits approval, if it can no longer be
// applied as it was asked for. It returns the batch as it then is.
func (s *Store) stopIfOutdated(ctx context.Context, id int64) (Batch, error) {
	b, err := s.Get(ctx, id)
	if err != nil || b.State != AwaitingApproval {
		return b, err
	}
	err = s.vetRows(ctx, b, b.approved())
	cause, outdated := errors.AsType[*problem.Error](err)
	if !outdated {
		return b, err
	}
	failure, err := json.Marshal(cause)
	if err != nil {
		return b, err
	}
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		what := i18n.Say("Stopped batch %s, which could no longer be applied as it was sent for approval", number(id))
		_, err := transition(tx, b, "system:approval", what, map[string]any{"state": Failed, "failure": string(failure), "touched_at": s.db.Now()})
		return err
	})
	if err != nil {
		return b, err
	}
	return s.Get(ctx, id)
}

// stopOverdue stops the batches whose time has passed while they awaited approval,
// so that their authors hear of it even if nobody opens them.
func (s *Store) stopOverdue(ctx context.Context) error {
	var ids []int64
	err := s.db.WithContext(ctx).Model(&Batch{}).Where("state = ? AND COALESCE(ends_at, effective_at) <= ?", AwaitingApproval, s.db.Now()).Pluck("id", &ids).Error
	if err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := s.stopIfOutdated(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// recordApproval adds the approval, if there is one, to the audit log.
func (c commit) recordApproval() error {
	if c.DecidedBy == "" {
		return nil
	}
	what := i18n.Say("Approved batch %s, as %s had asked", number(c.ID), c.RequestedBy)
	return audit.Record(c.tx, audit.Entry{Actor: c.DecidedBy, Area: audit.Products, Subject: number(c.ID), What: what})
}
