package publish

import (
	"context"
	"slices"
	"strconv"
	"time"

	"golang.org/x/time/rate"
	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
)

// PublishNow asks that a batch's older entries be refreshed in place, at the
// set pace, instead of being left to expire. It returns once the request is
// stored. Asking again, or for a batch that is confirmed, changes nothing.
func (p *Publisher) PublishNow(ctx context.Context, batchID int64, actor string) error {
	if _, err := p.settings.Current().PublishPolicy.Decide(new(true)); err != nil {
		return err
	}
	if _, err := p.promiseOf(ctx, batchID); err != nil {
		return err
	}
	return p.db.Write(ctx, func(tx *gorm.DB) error {
		now := instantOf(p.db.Now())
		asked := tx.Model(&promise{}).Where("batch_id = ? AND published_at = 0 AND next_at <> 0", batchID).
			Updates(map[string]any{"published_at": now, "published_by": actor, "next_at": now, "revision": gorm.Expr("revision + 1")})
		if asked.Error != nil || asked.RowsAffected == 0 {
			return asked.Error
		}
		id := strconv.FormatInt(batchID, 10)
		return audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Products, Subject: id, What: i18n.Say("Asked to publish batch %s now", id)})
	})
}

// publishing is false once the settings forbid it, also for work under way.
func (p *Publisher) publishing(pr *promise) bool {
	return pr.PublishedAt != 0 && !pr.done() && p.settings.Current().PublishPolicy.Allowed()
}

// A quota is the refreshes that the pace allows one round. It is fixed when the
// round begins, so that what accrues meanwhile goes to the first in the next.
type quota struct {
	pace *rate.Limiter
	left int
	// shared says that later groups of the round are publishing too.
	shared bool
}

// share is half of what is left, or all of it for the last group. So the first
// gets the most, and no batch is too large to leave the others some.
func (q *quota) share() int {
	if q.shared {
		return (q.left + 1) / 2
	}
	return q.left
}

func (q *quota) spend(refreshes int) {
	q.left -= refreshes
	q.pace.ReserveN(time.Now(), refreshes)
}

// refreshNext refreshes as many of a group's older entries as its share allows.
// It takes those with the longest wait, so that the countdown moves at once.
func (p *Publisher) refreshNext(ctx context.Context, g group, q *quota) error {
	allowed := min(q.share(), rowsPerLook)
	if allowed < 1 || len(g) == 0 {
		return nil
	}
	var stored []promiseRow
	err := p.db.WithContext(ctx).Where("batch_id IN ? AND state = ?", g.ids(), blocked).
		Order("look_at DESC").Limit(allowed).Find(&stored).Error
	if err != nil || len(stored) == 0 {
		return err
	}
	g, rows := g.owners(stored), slices.Clone(stored)
	findings, err := p.lookAt(ctx, g, rows)
	if err != nil {
		return err
	}
	var older []int64
	for i := range rows {
		if findings[i].verdict != upToDate && rows[i].State == blocked {
			older, rows[i].Refreshed = append(older, rows[i].ProductID), true
		}
	}
	older = slices.Compact(slices.Sorted(slices.Values(older))) // batches may have a product in common
	if err := p.announce(ctx, rows, findings); err != nil {
		return err
	}
	q.spend(len(older))
	_ = p.cache.Refresh(ctx, older) // the cache logs a failure, and the look finds what it left
	if _, err := p.lookAt(ctx, g, rows); err != nil {
		return err
	}
	// What is still in the way goes to the back of the queue.
	retryAt := instantOf(p.db.Now()).add(retryPause)
	for i := range rows {
		if rows[i].State == blocked {
			rows[i].LookAt, rows[i].Refreshed = min(rows[i].LookAt, retryAt), false
		}
	}
	return p.record(ctx, g, stored, rows)
}
