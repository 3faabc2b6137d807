package publish

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/loop"
)

// Doubt is a reason why a look at Redis proves nothing, so that only the
// ceiling holds. The empty Doubt is none.
type Doubt string

// The doubts.
const (
	// RedisRestarted and RedisFailedOver may both have brought back entries
	// that a look saw gone or replaced.
	RedisRestarted  Doubt = "restart"
	RedisFailedOver Doubt = "failover"
	// MixedFormats means that some instance keeps its entries under other keys.
	MixedFormats Doubt = "formats"
)

// failoverSettles is how long after a failover some instance may still be
// reading the old primary. Under Sentinel it keeps its role for about 11 s.
const failoverSettles = 30 * time.Second

// promiseDoubt puts the batches applied before LastsUntil in doubt.
type promiseDoubt struct {
	ID         int64
	Doubt      Doubt
	LastsUntil instant
}

// Distrust withdraws every time earlier than its ceiling, from each batch whose
// ceiling is still ahead. Call it when Redis has restarted or failed over. It
// does not wait for the work, which is RunDoubts's.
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
	if doubt == RedisFailedOver {
		if err := db.Create(&promiseDoubt{Doubt: doubt, LastsUntil: now.add(failoverSettles)}).Error; err != nil {
			return err
		}
	}
	var open []promise
	if err := db.Where("ceiling_at > ? AND total > 0", now).Find(&open).Error; err != nil {
		return err
	}
	for _, pr := range open {
		if pr.Doubt == "" {
			if err := p.db.Write(ctx, func(tx *gorm.DB) error { return p.resetToCeiling(tx, pr, doubt) }); err != nil {
				return err
			}
		}
		if err := p.batches.MarkApplied(ctx, pr.BatchID); err != nil {
			return err
		}
	}
	return nil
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
	if err := p.schedule(tx, &pr); err != nil {
		return err
	}
	return tx.Select("*").Updates(&pr).Error
}

func (p *Publisher) activeDoubt(ctx context.Context) (Doubt, error) {
	var standing promiseDoubt
	err := p.db.WithContext(ctx).Where("lasts_until > ?", instantOf(p.db.Now())).Limit(1).Find(&standing).Error
	return standing.Doubt, err
}
