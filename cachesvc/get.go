package cachesvc

import (
	"context"
	"errors"
	"time"
)

// Get answers for one id. A row that does not exist is an answer, not an error.
// When ctx ends, Get returns and the read goes on for the sake of others.
func (c *Cache[K, V]) Get(ctx context.Context, id K) (Answer[V], error) {
	began := time.Now()
	if answer, ok := c.fromMemory(id, began); ok {
		return answer, nil
	}
	answer, err := c.await(ctx, c.join(id)[0], began)
	for errors.Is(err, errJoinedLate) {
		answer, err = c.await(ctx, c.join(id)[0], began)
	}
	c.report(ctx, err)
	return answer, err
}

// GetMany answers for each id, in order. Those not in memory share round trips
// and queries. If any of them fails, the whole call does.
func (c *Cache[K, V]) GetMany(ctx context.Context, ids []K) ([]Answer[V], error) {
	var failure error
	answers := c.getAll(ctx, ids, func(_ int, err error) bool {
		failure = err
		return false
	})
	c.report(ctx, failure)
	return answers, failure
}

// GetEach is [Cache.GetMany] for a caller that can do without some ids. errs is
// nil if none failed. Otherwise it has a place for each, as answers always has.
func (c *Cache[K, V]) GetEach(ctx context.Context, ids []K) (answers []Answer[V], errs []error) {
	answers = c.getAll(ctx, ids, func(i int, err error) bool {
		if errs == nil {
			errs = make([]error, len(ids))
			c.report(ctx, err)
		}
		errs[i] = err
		return true
	})
	return answers, errs
}

// getAll tells goOn of each id that fails, and returns nil if that says to stop.
func (c *Cache[K, V]) getAll(ctx context.Context, ids []K, goOn func(i int, err error) bool) []Answer[V] {
	began := time.Now()
	answers := make([]Answer[V], len(ids))
	var far []K
	var places []int
	for i, id := range ids {
		var ok bool
		if answers[i], ok = c.fromMemory(id, began); !ok {
			far, places = append(far, id), append(places, i)
		}
	}
	// Those that must be read again share a second round trip.
	for len(far) > 0 {
		flights, waiting := c.join(far...), places
		far, places = nil, nil
		for n, i := range waiting {
			var err error
			if answers[i], err = c.await(ctx, flights[n], began); errors.Is(err, errJoinedLate) {
				far, places = append(far, ids[i]), append(places, i)
			} else if err != nil && !goOn(i, err) {
				return nil
			}
		}
	}
	return answers
}

// fromMemory is the hit path: no wait, no decoding, and as a rule no allocation.
func (c *Cache[K, V]) fromMemory(id K, began time.Time) (Answer[V], bool) {
	held := c.local.find(id)
	switch {
	case held != nil && (held.answers(began) || c.changes.keepsFresh(held, began)):
		held.use()
		return c.answered(id, held.Answer, TierLocal), true
	case held != nil && held.awaitsRetry(began):
		return c.stale(id, began)
	case c.filter.refuses(id, began):
		return c.answered(id, Answer[V]{}, TierFilter), true
	}
	return Answer[V]{}, false
}

func (c *Cache[K, V]) answered(id K, answer Answer[V], tier Tier) Answer[V] {
	answer.Tier = tier
	c.observer.Answered(tier)
	c.hot.count(id, tier)
	return answer
}

// report leaves out the errors of callers who gave up.
func (c *Cache[K, V]) report(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.observer.Failed(err)
	}
}
