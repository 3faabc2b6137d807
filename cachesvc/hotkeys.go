package cachesvc

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// HotKey is the traffic of one id on this instance, over about the last minute.
type HotKey[K ID] struct {
	ID        K
	PerSecond float64
	// HitRate is the share of calls, from 0 to 1, that waited for no query.
	HitRate float64
	// LoadTime is how long its latest query took, or zero if none was seen.
	LoadTime time.Duration
}

// HotKeys returns up to n of the busiest ids, the busiest first. The figures are
// estimates, from a table of fixed size.
func (c *Cache[K, V]) HotKeys(n int) []HotKey[K] { return c.hot.top(n, time.Now()) }

const (
	hotSeats = 4096
	halfLife = 30 * time.Second
)

// hotKeys counts the calls for ids that hold a seat. Each id may sit in one of
// two. An id without a seat challenges the weaker holder whenever it goes to
// Redis, and a holder gives way once it has had as many challenges as calls.
// Counting is thus an atomic add, and all else happens off the hit path.
type hotKeys[K ID] struct {
	seed  maphash.Seed
	seats [hotSeats]atomic.Pointer[tally[K]]

	mu    sync.Mutex
	since time.Time // the counts are as if they had all been made since then
}

type tally[K ID] struct {
	id                        K
	calls, misses, challenges atomic.Int64
	loadTime                  atomic.Int64
}

func newHotKeys[K ID](now time.Time) *hotKeys[K] {
	return &hotKeys[K]{seed: maphash.MakeSeed(), since: now}
}

func (h *hotKeys[K]) seatsOf(id K) [2]*atomic.Pointer[tally[K]] {
	hash := maphash.Comparable(h.seed, id)
	return [2]*atomic.Pointer[tally[K]]{&h.seats[hash%hotSeats], &h.seats[(hash>>32)%hotSeats]}
}

func (h *hotKeys[K]) find(id K) *tally[K] {
	for _, seat := range h.seatsOf(id) {
		if t := seat.Load(); t != nil && t.id == id {
			return t
		}
	}
	return nil
}

func (h *hotKeys[K]) count(id K, hit bool) {
	if t := h.find(id); t != nil {
		t.calls.Add(1)
		if !hit {
			t.misses.Add(1)
		}
	}
}

func (h *hotKeys[K]) countLoad(id K, took time.Duration) {
	if t := h.find(id); t != nil {
		t.loadTime.Store(int64(took))
	}
}

// nominate tries to seat an id. Calls of it must not overlap.
func (h *hotKeys[K]) nominate(id K) {
	if h.find(id) != nil {
		return
	}
	seats := h.seatsOf(id)
	weaker := seats[0]
	if seats[1].Load().strength() < weaker.Load().strength() {
		weaker = seats[1]
	}
	if holder := weaker.Load(); holder.strength() > 0 {
		holder.challenges.Add(1)
		return
	}
	weaker.Store(&tally[K]{id: id})
}

func (t *tally[K]) strength() int64 {
	if t == nil {
		return -1
	}
	return t.calls.Load() - t.challenges.Load()
}

func (h *hotKeys[K]) keepFading(ctx context.Context) {
	for sleep(ctx, halfLife) {
		h.fade(time.Now())
	}
}

// fade halves every count, and the time that the counts cover.
func (h *hotKeys[K]) fade(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.since = now.Add(-now.Sub(h.since) / 2)
	for i := range h.seats {
		if t := h.seats[i].Load(); t != nil {
			for _, count := range []*atomic.Int64{&t.calls, &t.misses, &t.challenges} {
				count.Add(-(count.Load() + 1) / 2)
			}
		}
	}
}

func (h *hotKeys[K]) top(n int, now time.Time) []HotKey[K] {
	h.mu.Lock()
	defer h.mu.Unlock()
	seconds := max(now.Sub(h.since), time.Second).Seconds()
	var keys []HotKey[K]
	for i := range h.seats {
		t := h.seats[i].Load()
		if t == nil {
			continue
		}
		if misses, calls := float64(t.misses.Load()), float64(t.calls.Load()); calls > 0 {
			keys = append(keys, HotKey[K]{t.id, calls / seconds, 1 - misses/calls, time.Duration(t.loadTime.Load())})
		}
	}
	slices.SortFunc(keys, func(a, b HotKey[K]) int {
		return cmp.Or(cmp.Compare(b.PerSecond, a.PerSecond), cmp.Compare(a.ID, b.ID))
	})
	return keys[:min(max(n, 0), len(keys))]
}
