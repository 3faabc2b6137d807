package link

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/loop"
)

const (
	pageSize = 1000
	// Rows are too many to withdraw unasked if they are over manyGone, or several
	// and over one in goneShare.
	manyGone, goneShare = 100, 5
	// By default a comparison is followed by a rest of restFactor times its length,
	// and at least shortestRest.
	restFactor, shortestRest = 10, time.Minute
)

// A comparison is one pass over every row and every product.
type comparison struct {
	// after is the id that the pass has reached, and rows how many it has read.
	after, rows int64
	// took leaves out failed pages, or an outage would earn a rest of ten times its length.
	took       time.Duration
	reportedAt time.Time
}

// compare does one page of a comparison, if one is due.
func (r *run) compare(ctx context.Context, s state) error {
	if r.comparison == nil {
		if asked := r.compareSoon.Swap(false); !asked && s.CompareRequests == r.compareRequests && time.Now().Before(r.restUntil) {
			return nil
		}
		r.comparison, r.compareRequests = &comparison{}, s.CompareRequests
		r.comparing.Store(true)
	}
	if c := r.comparison; c.after < math.MaxInt64 {
		// Prices go first: while they are written back, a page waits for each chunk.
		if err := r.exclusively(ctx, func() error { return nil }); err != nil {
			return err
		}
		began := time.Now()
		if err := r.comparePage(ctx, c); err != nil {
			return err
		}
		if c.took += time.Since(began); c.after < math.MaxInt64 {
			r.nextPage.Send()
			return nil
		}
	}
	return r.finishComparison(ctx)
}

func (r *run) comparePage(ctx context.Context, c *comparison) error {
	began := time.Now()
	pairs, end, err := r.loadPage(ctx, c.after)
	if err != nil {
		return err
	}
	var differing []int64
	var rows int64
	now := r.db.Now()
	for _, p := range pairs {
		r.planOwned(p)
		r.planRecord(p, now)
		if len(p.change) > 0 || p.isUnsaved() {
			differing = append(differing, p.id)
		}
		if p.row != nil {
			rows++
		}
	}
	if err := r.sync(ctx, differing); err != nil {
		return err
	}
	c.after, c.rows = end, c.rows+rows
	if r.source.stamp == noStamp && time.Since(c.reportedAt) > time.Second {
		c.reportedAt = time.Now()
		if err := r.setState(ctx, map[string]any{"read_at": now}); err != nil {
			return err
		}
	}
	return r.keepPace(ctx, began, len(pairs))
}

func (l *Link) keepPace(ctx context.Context, began time.Time, rows int) error {
	return loop.Sleep(ctx, time.Duration(rows)*time.Second/time.Duration(l.Pace)-time.Since(began))
}

// loadPage pairs up everything with an id above after and up to end. It reads the
// two sides at the same time, since what differs is read again before it is used.
func (r *run) loadPage(ctx context.Context, after int64) (pairs []*pair, end int64, err error) {
	ids, upTo, err := r.ourPage(ctx, after)
	if err != nil {
		return nil, 0, err
	}
	var rows map[int64]*row
	var products map[int64]catalog.Listing
	stored := pairStates{}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		if rows, end, err = r.source.page(ctx, after, upTo); err != nil {
			return err
		}
		return r.readStates(ctx, stored, fmt.Sprintf("product_id > %d AND product_id <= %d", after, end))
	})
	reads.Go(func() (err error) {
		products, err = r.products.ByIDs(ctx, ids)
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, 0, err
	}
	ids = slices.DeleteFunc(slices.AppendSeq(ids, maps.Keys(rows)), func(id int64) bool { return id > end })
	slices.Sort(ids)
	pairs = pairsOf(slices.Compact(ids), products, stored)
	return pairs, end, r.attachRows(ctx, pairs, rows)
}

// ourPage returns the ids of the products and notes above after, which are all there are up to upTo.
func (r *run) ourPage(ctx context.Context, after int64) (ids []int64, upTo int64, err error) {
	upTo = math.MaxInt64
	for table, column := range map[string]string{"shelflife_products": "id", "shelflife_link_notes": "product_id"} {
		var some []int64
		if err := r.db.WithContext(ctx).Table(table).Where(column+" > ?", after).Order(column).Limit(pageSize).Pluck(column, &some).Error; err != nil {
			return nil, 0, err
		}
		if ids = append(ids, some...); len(some) == pageSize {
			upTo = min(upTo, some[pageSize-1])
		}
	}
	return ids, upTo, nil
}

func (r *run) finishComparison(ctx context.Context) error {
	c := r.comparison
	unnamed, err := r.badIDs(ctx)
	if err != nil {
		return err
	}
	if err := r.save(ctx, []*pair{unnamed}, nil); err != nil {
		return err
	}
	if err := r.settleMissing(ctx, c.rows); err != nil {
		return err
	}
	if err := r.draftHeld(ctx); err != nil {
		return err
	}
	r.comparison, r.restUntil = nil, time.Now().Add(r.restAfter(c.took))
	r.comparing.Store(false)
	return r.setState(ctx, map[string]any{"compared_at": r.db.Now(), "compared_rows": c.rows})
}

func (r *run) restAfter(took time.Duration) time.Duration {
	switch {
	case r.CompareEvery != 0:
		return r.CompareEvery
	case r.source.stamp == noStamp:
		return 0 // the loop's own interval
	}
	return max(restFactor*took, shortestRest)
}

// settleMissing withdraws the products whose rows have gone, unless they are many.
// Many are only marked as gone, and the next comparison asks a person.
func (r *run) settleMissing(ctx context.Context, rows int64) error {
	var ids []int64
	err := r.db.WithContext(ctx).Model(&record{}).Where("presence = ?", missing).Limit(manyGone+1).Pluck("product_id", &ids).Error
	if err != nil || len(ids) == 0 {
		return err
	}
	if areMany(int64(len(ids)), rows) {
		r.compareSoon.Store(true)
		return r.exclusively(ctx, func() error {
			return r.write(ctx, func(tx *gorm.DB) error {
				return tx.Model(&record{}).Where("presence = ?", missing).Update("presence", gone).Error
			})
		})
	}
	err = r.syncWith(ctx, ids, func(p *pair) {
		if r.planOwned(p); p.row == nil && p.isActive() {
			p.change = maps.Clone(withdrawal)
		}
	})
	if err != nil {
		return err
	}
	// A row may have been refused for a SKU that is now free.
	return r.write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&Note{}).Where("kind = ?", Refused).Update("recheck", true).Error
	})
}

func areMany(lost, left int64) bool {
	return left == 0 || lost > manyGone || lost > 1 && lost*goneShare > lost+left
}
