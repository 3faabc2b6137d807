package cachesvc

import (
	"errors"
	"time"
)

// read asks a node for a group. It calls ended once the group has been dealt with,
// which for a node that is late comes before it returns.
func (c *Cache[K, V]) read(n *node, group []*flight[K, V], ended func()) {
	keys := make([]string, len(group))
	for i, f := range group {
		keys[i] = f.key
	}
	lifetimes, sent := c.Lifetimes(), time.Now()
	c.redis.read(n, keys, func(entries []stored) {
		c.answerHits(group, entries, sent, lifetimes)
		ended()
	})
}

// answerHits finishes the flights whose entries will do, and hands the rest on.
func (c *Cache[K, V]) answerHits(group []*flight[K, V], entries []stored, sent time.Time, lifetimes Lifetimes) {
	var misses, failed, ending []*flight[K, V]
	for i, found := range entries {
		f := group[i]
		if found.err != nil {
			failed = append(failed, f)
			continue
		}
		r, due := c.accept(f, found, sent, lifetimes)
		if r == nil {
			misses = append(misses, f)
			continue
		}
		if due {
			ending = append(ending, f)
		}
		c.finish(f, r, nil)
	}
	c.spawn(c.fill, misses)
	c.spawn(c.bypass, failed)
	c.spawn(c.fill, c.refreshesOf(ending))
}

// accept turns what a read sent at sent found in Redis into a reading, or into
// nil for a miss. due says that the entry is in the last part of its life.
func (c *Cache[K, V]) accept(f *flight[K, V], found stored, sent time.Time, lifetimes Lifetimes) (r *reading[V], due bool) {
	f.seen = found.opening()
	if !found.exists {
		return nil, false
	}
	h, value, err := c.decodeEntry(f.key, found)
	switch {
	case errors.Is(err, errForeign):
		c.observer.Happened(EventForeign)
		c.redis.warnOfSharedPrefix(f.key)
		return nil, false
	case err != nil:
		c.observer.Happened(EventUnusable)
		return nil, false
	case !h.found && h.version == 0 && h.created < c.filter.created():
		// Rows have been created since this id was found to have none.
		return nil, false
	}

	// A local copy must not carry a busy key past the start of its last part,
	// or no read would come to refresh it.
	last := lifetimes.lastPart(h.ttl)
	life := found.left - last
	if due = life < 0; due {
		f.dueBelow, life = last, min(found.left, lifetimes.LocalLag)
	}
	return &reading[V]{
		Answer: Answer[V]{Value: value, Found: h.found, Version: h.version, Tier: TierRedis, Expires: sent.Add(found.left)},
		size:   len(found.raw),
		sent:   sent,
		age:    h.ttl - found.left + c.limits.Lease, // a fill stores within a lease of its query
		lag:    min(life, lifetimes.LocalLag),
		life:   life,
		left:   found.left,
	}, due
}

// refreshesOf starts a refresh-ahead for each of the hits that has none yet.
func (c *Cache[K, V]) refreshesOf(hits []*flight[K, V]) (refreshes []*flight[K, V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, hit := range hits {
		if c.flights[flightKey[K]{hit.id, EventRefreshAhead}] == nil {
			f := c.newFlight(hit.id, EventRefreshAhead)
			f.seen, f.dueBelow = hit.seen, hit.dueBelow
			c.flights[f.flightKey] = f
			refreshes = append(refreshes, f)
		}
	}
	return refreshes
}

// spawn runs the next step for a group without holding up the present one.
func (c *Cache[K, V]) spawn(step func([]*flight[K, V]), group []*flight[K, V]) {
	if len(group) > 0 {
		c.tasks.Go(func() { step(group) })
	}
}
