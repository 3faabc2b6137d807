package cachesvc

import (
	"context"
	"errors"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

const (
	// retryEvery is how often a row that is answered stale is read again. In
	// between, its calls cost Redis and the database nothing.
	retryEvery = time.Second
	sweepEvery = time.Second
)

// isOutage reports whether the database gave no answer, as opposed to a bad row.
func isOutage(err error) bool { return errors.Is(err, ErrRefused) || errors.Is(err, errLoad) }

// stale answers from a spent copy, if there is one that may.
func (c *Cache[K, V]) stale(id K, began time.Time) (Answer[V], bool) {
	held := c.local.find(id)
	if !held.mayBeStale(began, c.Lifetimes().StaleIfError) {
		return Answer[V]{}, false
	}
	held.use()
	c.observer.Happened(EventStale)
	answer := held.Answer
	answer.Stale = true
	return c.answered(id, answer, TierLocal), true
}

// staleTimer fires when a call should take a stale answer rather than wait any
// longer. That is so once the database is known to be failing, and Redis has had
// its time: a query to a stalled server takes its whole time limit to fail.
func (c *Cache[K, V]) staleTimer(id K, began time.Time) <-chan time.Time {
	held := c.local.find(id)
	if held == nil || !held.mayBeStale(began, c.Lifetimes().StaleIfError) || !tripped(c.database.breaker) {
		return nil
	}
	return time.After(time.Until(began.Add(c.limits.RedisTimeout)))
}

func (c *localCopy[K, V]) mayBeStale(began time.Time, limit time.Duration) bool {
	return c != nil && limit > 0 && began.Sub(c.sent)-c.left <= limit && c.hasRow() && !c.replaced.Load()
}

func (c *localCopy[K, V]) retryLater() {
	if c != nil {
		c.retryAfter.Store(int64(time.Since(c.sent) + retryEvery))
	}
}

func (c *localCopy[K, V]) awaitsRetry(began time.Time) bool {
	return began.Sub(c.sent) < time.Duration(c.retryAfter.Load())
}

// sweepLoop frees the copies that can answer no more, not even stale.
func (c *Cache[K, V]) sweepLoop(ctx context.Context) {
	sweeps := loop.Loop{Name: "local_copy_sweep", Every: sweepEvery, Timeout: scanTimeout, Log: c.log}
	sweeps.Run(ctx, func(context.Context) error {
		now, limit := time.Now(), c.Lifetimes().StaleIfError
		c.local.sweep(func(held *localCopy[K, V]) bool {
			return !held.answers(now) && !held.lasts(now) && !held.mayBeStale(now, limit)
		})
		return nil
	})
}
