package publish

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/catalog/batch"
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
}

func (pr *promise) unlooked() int { return pr.Total - pr.Counts.Looked }

func (pr *promise) done() bool { return pr.Counts.Confirmed == pr.Total }

var errConflict = errors.New("the promise has a later revision")

// firstLookTimeout keeps a sick Redis from holding up the answer to an edit.
const firstLookTimeout = 500 * time.Millisecond

// Promise states the times for a batch that has just been applied, and looks at
// its first rows. It is a short cut: whatever it fails to do, Run does.
func (p *Publisher) Promise(ctx context.Context, batchID int64) {
	pr, err := p.promiseOf(ctx, batchID)
	if err == nil && pr.Counts.Looked == 0 {
		ctx, cancel := context.WithTimeout(ctx, firstLookTimeout)
		defer cancel()
		_, err = p.lookAtNext(ctx, &pr)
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

// rowsPerInsert keeps the placeholders few: SQLite's driver is slow to bind many.
const rowsPerInsert = 100

// save stores a promise and some of its rows, unless another write came first.
func (p *Publisher) save(ctx context.Context, pr *promise, rows []promiseRow) error {
	var saved promise
	err := p.db.Write(ctx, func(tx *gorm.DB) error {
		locked := tx.Model(&promise{}).Where("batch_id = ? AND revision = ?", pr.BatchID, pr.Revision).Update("revision", pr.Revision+1)
		if locked.Error == nil && locked.RowsAffected == 0 {
			return errConflict
		}
		if locked.Error != nil {
			return locked.Error
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(rows, rowsPerInsert).Error; err != nil {
			return err
		}
		saved = *pr
		saved.Revision++
		if err := p.schedule(tx, &saved); err != nil {
			return err
		}
		return store(tx, &saved)
	})
	if err != nil {
		return fmt.Errorf("store the promise of batch %d: %w", pr.BatchID, err)
	}
	*pr = saved
	return nil
}

// store writes a promise that tx has locked, and with it the batch's state, so
// that the two never disagree.
func store(tx *gorm.DB, pr *promise) error {
	if err := tx.Select("*").Updates(pr).Error; err != nil || !pr.done() {
		return err
	}
	return batch.SetVisible(tx, pr.BatchID, true)
}

// schedule works out VisibleBy and NextAt from the ends of the rows' indexes.
func (p *Publisher) schedule(tx *gorm.DB, pr *promise) error {
	var ends struct{ Latest, FirstBlocked, FirstCleared instant }
	err := tx.Raw(`SELECT
		COALESCE((SELECT MAX(visible_by) FROM shelflife_promise_rows WHERE batch_id = @batch), 0) AS latest,
		COALESCE((SELECT MIN(look_at) FROM shelflife_promise_rows WHERE batch_id = @batch AND state = @blocked), 0) AS first_blocked,
		COALESCE((SELECT MIN(look_at) FROM shelflife_promise_rows WHERE batch_id = @batch AND state = @cleared), 0) AS first_cleared`,
		map[string]any{"batch": pr.BatchID, "blocked": blocked, "cleared": cleared}).Scan(&ends).Error

	now := instantOf(p.db.Now())
	pr.VisibleBy = max(ends.Latest, pr.AppliedAt)
	if pr.unlooked() > 0 {
		pr.VisibleBy = max(pr.VisibleBy, pr.Ceiling)
	}
	switch {
	case pr.Unanswered:
		pr.NextAt = now.add(retryPause)
	case pr.unlooked() > 0, ends.FirstBlocked != 0 && p.publishing(pr):
		pr.NextAt = now
	case ends.FirstBlocked != 0 && ends.FirstCleared != 0:
		pr.NextAt = min(ends.FirstBlocked, ends.FirstCleared)
	default:
		pr.NextAt = max(ends.FirstBlocked, ends.FirstCleared)
	}
	return err
}
