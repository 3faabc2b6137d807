package link

import (
	"context"
	"time"

	"gorm.io/gorm"
)

// recentLimit is the most rows that one poll takes. More are left to a comparison.
const recentLimit = 20_000

// A watermark says where the next poll starts: at the newest changed_at that had
// been seen an overlap ago. Stamps are the shop's own text, and are never compared
// with a clock here, so their time zone does not matter.
type watermark []observation

type observation struct {
	at     time.Time
	newest string
}

func (w watermark) since() string { return w[0].newest }

// add records a poll that began and ended at the given times.
func (w watermark) add(began, ended time.Time, newest string, overlap time.Duration) watermark {
	if newest != w[len(w)-1].newest {
		w = append(w, observation{ended, newest})
	}
	for len(w) > 1 && began.Sub(w[1].at) >= overlap {
		w = w[1:]
	}
	return w
}

// poll reads the rows that have changed lately, and those that someone has asked about.
func (r *run) poll(ctx context.Context) error {
	if err := r.recheck(ctx); err != nil {
		return err
	}
	if r.source.stamp != noStamp {
		if err := r.readRecent(ctx); err != nil {
			return err
		}
	}
	if r.comparing.Load() { // its end makes one draft of all that it holds back
		return nil
	}
	return r.draftHeld(ctx)
}

func (r *run) readRecent(ctx context.Context) error {
	began := time.Now()
	// After an outage or a pause, the window reaches back to the last poll that worked.
	ids, newest, err := r.source.recent(ctx, r.mark.since(), began.Sub(r.polledAt)+r.Overlap, recentLimit)
	if err != nil {
		return err
	}
	ended := time.Now()
	if len(ids) == recentLimit {
		r.compareSoon.Store(true)
	}
	if err := r.sync(ctx, ids); err != nil {
		return err
	}
	r.mark, r.polledAt = r.mark.add(began, ended, newest, r.Overlap), began
	return r.setState(ctx, map[string]any{"read_at": r.db.Now()})
}

// recheck clears the requests first, so that one made meanwhile is not lost. If the
// rows cannot be read after all, the comparison that follows covers them.
func (r *run) recheck(ctx context.Context) error {
	var ids []int64
	err := r.db.WithContext(ctx).Model(&Note{}).Where("recheck = ? AND product_id > 0", true).Limit(recentLimit).Pluck("product_id", &ids).Error
	if err != nil || len(ids) == 0 {
		return err
	}
	err = r.write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&Note{}).Where("product_id IN ?", ids).Update("recheck", false).Error
	})
	if err == nil {
		err = r.sync(ctx, ids)
	}
	if err != nil {
		r.compareSoon.Store(true)
	}
	return err
}
