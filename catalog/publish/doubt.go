package publish

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/loop"
)

// Doubt is a reason why a look at Redis proves nothing, so visible_by falls
// back to the ceiling. The empty Doubt is none.
type Doubt string

// The doubts.
const (
	// RedisRestarted and RedisFailedOver may both have brought back entries
	// that a look saw gone or replaced.
	RedisRestarted  Doubt = "restart"
	RedisFailedOver Doubt = "failover"
	// RedisReplica means that some instance reads a replica, which may go on
	// serving the entries that a look saw replaced.
	RedisReplica Doubt = "replica"
	// MixedFormats means that some instance keeps its entries under other keys.
	MixedFormats Doubt = "formats"
)

// doubtLasts is how long after a failover, or a report of a replica, some instance
// may still be reading the wrong server. Under Sentinel an old primary keeps its
// role for about 11 s.
const doubtLasts = 30 * time.Second

// promiseDoubt puts the batches applied before LastsUntil in doubt.
type promiseDoubt struct {
	ID         int64
	Doubt      Doubt
	LastsUntil instant
}

// Distrust withdraws every time earlier than its ceiling, from each batch whose
// ceiling is still ahead. Call it when Redis has restarted or failed over, and
// again and again while it is a replica. RunDoubts does the work.
func (p *Publisher) Distrust(doubt Doubt) {
	select {
	case p.doubts <- doubt:
	default: // those in the queue will withdraw the same times
	}
	p.doubted.Send()
}

// RunDoubts carries out Distrust until ctx ends. It keeps trying, since what
// took Redis away may have taken the database too.
func (p *Publisher) RunDoubts(ctx context.Context) {
	var queued []Doubt
	rounds := loop.Loop{Name: "withdraw_times", Every: retryPause, Timeout: withdrawTimeout, Wake: p.doubted, Log: p.log}
	rounds.Run(ctx, func(ctx context.Context) error {
		for len(p.doubts) > 0 {
			if doubt := <-p.doubts; !slices.Contains(queued, doubt) {
				queued = append(queued, doubt)
			}
		}
		for ; len(queued) > 0; queued = queued[1:] {
			if err := p.withdrawTimes(ctx, queued[0]); err != nil {
				return err
			}
		}
		return nil
	})
}

// withdrawTimeout allows for many large batches. A second try skips those done.
const withdrawTimeout = time.Minute

func (p *Publisher) withdrawTimes(ctx context.Context, doubt Doubt) error {
	now := instantOf(p.db.Now())
	db := p.db.WithContext(ctx)
	if doubt != RedisRestarted {
		if err := extendDoubt(db, doubt, now.add(doubtLasts+p.settings.Current().LocalLag)); err != nil {
			return err
		}
	}
	var open []promise
	if err := db.Where("ceiling_at > ? AND total > 0 AND doubt = ''", now).Find(&open).Error; err != nil {
		return err
	}
	for _, pr := range open {
		if err := p.db.Write(ctx, func(tx *gorm.DB) error { return p.resetToCeiling(tx, pr, doubt) }); err != nil {
			return err
		}
	}
	return nil
}

// extendDoubt puts the batches applied before until in doubt.
func extendDoubt(db *gorm.DB, doubt Doubt, until instant) error {
	extended := db.Model(&promiseDoubt{}).Where("doubt = ?", doubt).Update("lasts_until", until)
	if extended.Error != nil || extended.RowsAffected > 0 {
		return extended.Error
	}
	return db.Create(&promiseDoubt{Doubt: doubt, LastsUntil: until}).Error
}

// resetToCeiling puts a batch's rows back to its ceiling, to be confirmed then.
func (p *Publisher) resetToCeiling(tx *gorm.DB, pr promise, doubt Doubt) error {
	// This takes the promise's lock first, as save does.
	if err := tx.Model(&pr).Update("revision", gorm.Expr("revision + 1")).Error; err != nil {
		return err
	}
	err := tx.Model(&promiseRow{}).Where("batch_id = ? AND visible_by <= ?", pr.BatchID, pr.Ceiling).
		Updates(map[string]any{"state": blocked, "visible_by": pr.Ceiling, "look_at": pr.Ceiling.add(clockGrace)}).Error
	if err != nil {
		return err
	}
	if err := tx.Take(&pr, pr.BatchID).Error; err != nil {
		return err
	}
	pr.Doubt, pr.Counts.Confirmed = doubt, 0
	if err := p.store(tx, group{&pr}); err != nil {
		return err
	}
	return batch.SetVisible(tx, false, pr.BatchID)
}

func (p *Publisher) activeDoubt(ctx context.Context) (Doubt, error) {
	var standing promiseDoubt
	err := p.db.WithContext(ctx).Where("lasts_until > ?", instantOf(p.db.Now())).Limit(1).Find(&standing).Error
	return standing.Doubt, err
}
