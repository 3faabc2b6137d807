package publish

import (
	"context"
	"errors"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
)

// promise is the promise for a whole batch.
type promise struct {
	BatchID int64 `gorm:"primaryKey;autoIncrement:false"`
	// Revision rises with each write to the promise or its rows. A write that
	// rests on an earlier revision is dropped, so no look undoes another.
	Revision int64
	Total    int

	AppliedAt instant
	Ceiling   instant `gorm:"column:ceiling_at"`
	// VisibleBy is the latest time of any row.
	VisibleBy instant
	// NextAt is when there is work to do, or never, once all is confirmed.
	NextAt instant
	// LookedThrough is the batch's last row to have had its first look.
	LookedThrough int
	Counts        rowCounts `gorm:"embedded"`
	// Unanswered says that Redis, or part of a cluster, did not answer the latest look.
	Unanswered bool

	PublishedAt instant
	PublishedBy string
	Doubt       Doubt
	// Pruned says that the rows have been deleted, long after all were confirmed.
	Pruned bool

	// Urgent says that the batch is an undo. It is not stored, and only a round reads it.
	Urgent bool `gorm:"->"`
}

func (pr *promise) unlooked() int { return pr.Total - pr.Counts.Looked }

func (pr *promise) done() bool { return pr.Counts.Confirmed == pr.Total }

// firstLookTimeout keeps a sick Redis from holding up the answer to an edit.
const firstLookTimeout = 500 * time.Millisecond

// Promise states the times for a batch that has just been applied, and looks at
// its first rows. It is a short cut: whatever it fails to do, Run does.
func (p *Publisher) Promise(ctx context.Context, batchID int64) {
	pr, err := p.promiseOf(ctx, batchID)
	if err == nil && pr.Counts.Looked == 0 {
		ctx, cancel := context.WithTimeout(ctx, firstLookTimeout)
		defer cancel()
		_, err = p.lookAtNext(ctx, group{&pr})
	}
	if err != nil {
		p.log.Debug("left a batch's first look for later", "batch", batchID, "error", err)
	}
}

// promiseOf returns an applied batch's promise, and makes it if there is none.
func (p *Publisher) promiseOf(ctx context.Context, batchID int64) (promise, error) {
	var pr promise
	db := p.db.WithContext(ctx)
	if found := db.Find(&pr, batchID); found.Error != nil || found.RowsAffected == 1 {
		return pr, found.Error
	}
	pr, err := p.newPromise(ctx, batchID)
	if err != nil {
		return pr, err
	}
	if err = db.Create(&pr).Error; errors.Is(err, gorm.ErrDuplicatedKey) {
		err = db.Take(&pr, batchID).Error
	}
	return pr, err
}

// promiseToRead is promiseOf for a caller that stores nothing. On a full disk it
// makes do with a promise that could not be stored, whose ceiling is true all the same.
func (p *Publisher) promiseToRead(ctx context.Context, batchID int64) (promise, error) {
	pr, err := p.promiseOf(ctx, batchID)
	if database.IsFull(err) && pr.Ceiling != 0 {
		return pr, nil
	}
	return pr, err
}

// newPromise works out a new promise. The order matters: the lifetimes are read, and
// the clock after them, only once the batch is known to have committed.
func (p *Publisher) newPromise(ctx context.Context, batchID int64) (promise, error) {
	b, err := p.batches.Get(ctx, batchID)
	if err != nil {
		return promise{}, err
	}
	if !b.State.Committed() {
		return promise{}, problem.Conflict("batch_not_applied", "Batch %s has not been applied.", strconv.FormatInt(batchID, 10))
	}
	largest, err := p.settings.Largest(ctx)
	if err != nil {
		return promise{}, err
	}
	now := instantOf(p.db.Now())
	pr := promise{BatchID: batchID, Total: b.Total(), AppliedAt: instantOf(*b.AppliedAt), NextAt: now}
	pr.Ceiling = now.add(p.WaitUnder(largest))
	pr.VisibleBy = pr.Ceiling
	if pr.Total == 0 {
		pr.VisibleBy = pr.AppliedAt
	}
	if b.PublishNow {
		pr.PublishedAt, pr.PublishedBy = pr.AppliedAt, b.Actor
	}
	if largest.MixedFormats {
		pr.Doubt = MixedFormats
		return pr, nil
	}
	pr.Doubt, err = p.activeDoubt(ctx)
	return pr, err
}
