package cachesvc

import (
	"context"
	"errors"
	"math"
	"time"
)

// A flight is the work under way for one id. It belongs to the cache and not to
// the call that started it, so it goes on when that caller hangs up.
type flight[K ID, V any] struct {
	flightKey[K]
	key    string
	queued time.Time
	seen   []byte // how the entry that it means to replace begins
	// dueBelow is the TTL under which that entry is due for a refresh-ahead.
	dueBelow time.Duration

	done    chan struct{}
	reading *reading[V] // set on a flight for callers, unless err is
	err     error
}

// A flightKey keeps callers off background flights, which they must not wait for.
type flightKey[K ID] struct {
	id      K
	purpose Event // EventFill for callers, EventRefreshAhead or EventRefresh
}

func (f *flight[K, V]) hasCallers() bool { return f.purpose == EventFill }

func (f *flight[K, V]) ended() bool {
	select {
	case <-f.done:
		return true
	default:
		return false
	}
}

func (c *Cache[K, V]) newFlight(id K, purpose Event) *flight[K, V] {
	return &flight[K, V]{flightKey: flightKey[K]{id, purpose}, key: c.Key(id), done: make(chan struct{})}
}

// join returns the flight of each id, and starts those that are not under way.
func (c *Cache[K, V]) join(ids ...K) []*flight[K, V] {
	flights := make([]*flight[K, V], len(ids))
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, id := range ids {
		if flights[i] = c.flights[flightKey[K]{id, EventFill}]; flights[i] != nil {
			continue
		}
		f := c.newFlight(id, EventFill)
		flights[i] = f
		if c.closed {
			f.err = ErrClosed
			close(f.done)
			continue
		}
		c.flights[f.flightKey] = f
		c.enqueue(f)
		c.hot.admit(id)
	}
	return flights
}

// errJoinedLate means that a flight had read too long before a call began. The
// id's next flight starts after the call did, so there is no third round.
var errJoinedLate = errors.New("cachesvc: joined a read too late")

// await waits for f on behalf of a call that began at began.
func (c *Cache[K, V]) await(ctx context.Context, f *flight[K, V], began time.Time) (Answer[V], error) {
	// A list comes to its later flights when their timers are already due.
	for impatient := c.staleTimer(f.id, began); !f.ended(); {
		select {
		case <-ctx.Done():
			return Answer[V]{}, ctx.Err()
		case <-impatient:
			if answer, ok := c.stale(f.id, began); ok {
				return answer, nil
			}
		case <-f.done:
		}
	}
	if isOutage(f.err) {
		if answer, ok := c.stale(f.id, began); ok {
			return answer, nil
		}
	}
	switch {
	case f.err != nil:
		return Answer[V]{}, f.err
	case !f.reading.answers(began):
		return Answer[V]{}, errJoinedLate
	}
	return c.answered(f.id, f.reading.Answer, f.reading.Tier), nil
}

// finish ends a flight.
func (c *Cache[K, V]) finish(f *flight[K, V], r *reading[V], err error) {
	f.reading, f.err = r, err
	switch {
	case isOutage(err) && f.hasCallers():
		c.local.find(f.id).retryLater()
	case errors.Is(err, errRow):
		c.local.find(f.id).outdate(math.MaxInt64)
	case err != nil || r == nil:
	case f.hasCallers():
		// An id has one flight for callers at a time, and only that one writes the
		// local copy, so an earlier reading never replaces a later one.
		c.changes.keep(f.id, r)
	default:
		c.local.find(f.id).outdate(r.Version)
	}
	c.mu.Lock()
	delete(c.flights, f.flightKey)
	c.mu.Unlock()
	close(f.done)
}
