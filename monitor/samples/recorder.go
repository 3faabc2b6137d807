package samples

import (
	"context"
	"crypto/rand"
	"time"

	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/monitor/metrics"
)

const (
	// poolPollEvery is how often the pool is read, to find its peak.
	poolPollEvery = 100 * time.Millisecond
	// backlog is an hour of samples: an outage is when they matter most.
	backlog = int(time.Hour / Interval)
)

// Recorder samples one instance. Measuring never waits for storing.
type Recorder struct {
	store    *Store
	metrics  *metrics.Metrics
	instance string
	measured chan sample
	unstored []sample
}

// NewRecorder returns a Recorder. Run Measure, and call Flush every second.
func NewRecorder(store *Store, source *metrics.Metrics) *Recorder {
	return &Recorder{store: store, metrics: source, instance: rand.Text()[:8], measured: make(chan sample, backlog)}
}

// Measure takes a sample at the end of each Interval, until ctx ends.
func (r *Recorder) Measure(ctx context.Context) {
	slot, before, peak := r.slot(), r.metrics.Totals(), 0
	loop.Loop{Name: "sample_measure", Every: poolPollEvery, Timeout: Interval}.Run(ctx, func(context.Context) error {
		inUse, limit := r.metrics.Pool()
		peak = max(peak, inUse)
		next := r.slot()
		if next <= slot {
			return nil
		}
		after := r.metrics.Totals()
		counts := difference(before, after)
		counts.PoolInUse, counts.PoolLimit = int64(peak), int64(limit)
		select {
		case r.measured <- sample{Slot: slot, Instance: r.instance, Counts: counts}:
		default: // the backlog is full
		}
		slot, before, peak = next, after, 0
		return nil
	})
}

func (r *Recorder) slot() int64 { return r.store.db.Now().Truncate(Interval).Unix() }

// Flush stores what has been measured. What it cannot store, it keeps.
func (r *Recorder) Flush(ctx context.Context) error {
	for len(r.measured) > 0 && len(r.unstored) < backlog {
		r.unstored = append(r.unstored, <-r.measured)
	}
	if len(r.unstored) == 0 {
		return nil
	}
	// An insert that seemed to fail may have landed.
	err := r.store.db.WithContext(ctx).Clauses(clause.OnConflict{DoNothing: true}).Create(r.unstored).Error
	if err == nil {
		r.unstored = nil
	}
	return err
}

func difference(before, after metrics.Totals) Counts {
	answers := func(tier cachesvc.Tier) int64 { return after.Answers[tier] - before.Answers[tier] }
	return Counts{
		Requests:        after.Requests - before.Requests,
		Errors:          after.Errors - before.Errors,
		LocalAnswers:    answers(cachesvc.TierLocal),
		FilterAnswers:   answers(cachesvc.TierFilter),
		RedisAnswers:    answers(cachesvc.TierRedis),
		DatabaseAnswers: answers(cachesvc.TierDatabase),
		Queries:         after.Reads - before.Reads,
		ProductsRead:    after.ReadProducts - before.ReadProducts,
		LatencySeconds:  after.LatencySeconds - before.LatencySeconds,
		P99Seconds:      after.QuantileSince(before, 0.99),
	}
}
