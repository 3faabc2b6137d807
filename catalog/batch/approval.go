package batch

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/settings"
)

// Every apply begins in start, which turns a draft that needs a second person
// into a request:
//
//	Draft, Failed ─ Apply ─► AwaitingApproval ─ Approve ──► Applying
//	                                │─────────── Reject ───► Rejected
//	                                │─────────── Withdraw ─► Discarded
//	                                └ a conflict, or its time passes ─► Failed
//
// An approval is never stored for later use: it is one attempt to apply. If that
// fails, the batch must be asked for again.

// Approval is a batch's latest request for a second person. It is zero if there was none.
type Approval struct {
	RequestedBy string
	RequestedAt *time.Time
	// LeftOut is how many faulty rows there were then. One more stops the batch.
	LeftOut int
	// DecidedBy approved the batch or, with a Reason, rejected it.
	DecidedBy string
	DecidedAt *time.Time
	Reason    string
}

// Involves reports whether a user is the batch's author, made its token or asked
// for its approval, and so is no second person. It goes by name, so that an
// account which is removed and made again is still the same person.
func (b Batch) Involves(user string) bool {
	user = personOf(user)
	return user == personOf(b.Actor) || user == personOf(b.Maker) || user == personOf(b.RequestedBy)
}

// Stopped reports whether the batch was sent for approval, and has to be sent again.
func (b Batch) Stopped() bool { return b.State == Failed && b.RequestedBy != "" }

// personOf takes "mei", "sso:mei" and "sso:mei#2" for one person. If that is wrong,
// the only harm is that someone else has to approve.
func personOf(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "sso:"), "#")
	return strings.ToLower(name)
}

// NeedsApproval reports whether applying a draft would make it wait for a second person.
func (s *Store) NeedsApproval(ctx context.Context, b Batch) (bool, error) {
	policy := s.settings().Approval
	if policy != settings.ApprovalGuarded && policy != settings.ApprovalAll || b.Total() == 0 {
		return false, nil
	}
	// An undo of an undo makes the first change again, and is judged as that.
	first, takesBack := b, false
	for first.UndoOf != 0 {
		var undone Batch
		if err := s.db.WithContext(ctx).Take(&undone, first.UndoOf).Error; err != nil {
			return false, err
		}
		first, takesBack = undone, !takesBack
	}
	if takesBack || first.Kind == SaleEnd {
		return false, nil
	}
	return first.Guarded > 0 || policy == settings.ApprovalAll && b.Source != FromLink, nil
}

// RequestApproval makes a draft wait for a second person if it needs one, and
// otherwise leaves it a draft. It never applies it.
func (s *Store) RequestApproval(ctx context.Context, b Batch, options Options) (needed bool, err error) {
	if needed, err = s.NeedsApproval(ctx, b); err != nil || !needed && !options.AskApproval {
		return false, err
	}
	// Report a conflict to the author now, as an apply would.
	if b, err = s.Recheck(ctx, b.ID); err != nil || !b.State.Pending() {
		return true, err
	}
	if b.Total() == 0 { // other edits have left nothing to approve
		return false, nil
	}
	publishNow, err := s.Vet(ctx, b, options)
	if err != nil {
		return true, err
	}
	requester, now := options.Actor, s.db.Now()
	if requester == "" {
		requester = b.Actor
	}
	return true, s.db.Write(ctx, func(tx *gorm.DB) error {
		moved, err := transition(tx, b, requester, i18n.Say("Asked for approval of batch %s", number(b.ID)), map[string]any{
			"state": AwaitingApproval, "attempt": b.Attempt + 1, "failure": nil, "touched_at": now, "publish_now": publishNow,
			"requested_by": requester, "requested_at": now, "left_out": b.Faulty(), "decided_by": "", "decided_at": nil,
		})
		if err != nil || !moved {
			return err
		}
		return changelog.AppendApprovalRequest(tx, b.ID, b.SaleID, b.Total())
	})
}

// holdForApproval reports whether an apply must not start.
func (s *Store) holdForApproval(ctx context.Context, b Batch, options Options) (held bool, err error) {
	if options.approves == 0 {
		return s.RequestApproval(ctx, b, options)
	}
	err = b.checkDecision(Decision{Actor: options.Actor, Attempt: options.approves})
	return err != nil, err
}

// transition updates a batch that is still as it was read, and records that in the audit log.
func transition(tx *gorm.DB, b Batch, actor string, what i18n.Phrase, columns map[string]any) (moved bool, err error) {
	result := sameAttempt(tx, b).Updates(columns)
	if result.Error != nil || result.RowsAffected == 0 {
		return false, result.Error
	}
	return true, audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Products, Subject: number(b.ID), What: what})
}

// Returned lists the user's requests since a time that were rejected or stopped, newest first.
func (s *Store) Returned(ctx context.Context, user string, since time.Time, limit int) ([]Batch, error) {
	var batches []Batch
	err := s.db.WithContext(ctx).Where("state IN ? AND requested_by <> '' AND touched_at > ?", []State{Rejected, Failed}, since).
		Where("? IN (actor, maker, requested_by)", user).Order("id DESC").Limit(limit).Find(&batches).Error
	return batches, err
}

// Requests returns a product's rows in the batches that await approval, newest first.
func (s *Store) Requests(ctx context.Context, productID int64, limit int) ([]Revision, error) {
	return s.findRows(ctx, []State{AwaitingApproval}, "r.batch_id DESC", limit, "r.product_id = ?", productID)
}
