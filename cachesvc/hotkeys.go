package cachesvc

import (
	"cmp"
	"context"
	"hash/maphash"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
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
	hotSlots = 4096
	halfLife = 30 * time.Second
	// hitsPerAdmit local hits count as one read of Redis.
	hitsPerAdmit = 16
)

// hotKeys counts the calls for the ids in a table of fixed size, where each id
// may be in one of two slots. An id that is not there takes a point from the
// lower-scoring of the two whenever it goes to Redis, and replaces it at zero.
// So does a sample of its local hits, since a copy that lasts seldom goes there.
type hotKeys[K ID] struct {
	seed  maphash.Seed
	slots [hotSlots]atomic.Pointer[hotCounter[K]]

	admitting sync.Mutex

	mu    sync.Mutex
	since time.Time // the counts are as if they had all been made since then
}

type hotCounter[K ID] struct {
	id                        K
	calls, misses, collisions atomic.Int64
	loadTime                  atomic.Int64
}

func newHotKeys[K ID](now time.Time) *hotKeys[K] {
	return &hotKeys[K]{seed: maphash.MakeSeed(), since: now}
}

func (h *hotKeys[K]) slotsOf(id K) [2]*atomic.Pointer[hotCounter[K]] {
	hash := maphash.Comparable(h.seed, id)
	return [2]*atomic.Pointer[hotCounter[K]]{&h.slots[hash%hotSlots], &h.slots[(hash>>32)%hotSlots]}
}

func (h *hotKeys[K]) find(id K) *hotCounter[K] {
	for _, slot := range h.slotsOf(id) {
		if t := slot.Load(); t != nil && t.id == id {
			return t
		}
	}
	return nil
}

func (h *hotKeys[K]) count(id K, tier Tier) {
	if t := h.find(id); t != nil {
		t.calls.Add(1)
		if tier == TierDatabase {
			t.misses.Add(1)
		}
	} else if tier == TierLocal && rand.N(hitsPerAdmit) == 0 {
		h.admit(id)
	}
}

func (h *hotKeys[K]) countLoad(id K, took time.Duration) {
	if t := h.find(id); t != nil {
		t.loadTime.Store(int64(took))
	}
}

// admit tries to give an id a slot. It gives up rather than wait for another that does.
func (h *hotKeys[K]) admit(id K) {
	if !h.admitting.TryLock() {
		return
	}
	defer h.admitting.Unlock()
	if h.find(id) != nil {
		return
	}
	slots := h.slotsOf(id)
	weaker := slots[0]
	if slots[1].Load().score() < weaker.Load().score() {
		weaker = slots[1]
	}
	if holder := weaker.Load(); holder.score() > 0 {
		holder.collisions.Add(1)
		return
	}
	weaker.Store(&hotCounter[K]{id: id})
}

func (t *hotCounter[K]) score() int64 {
	if t == nil {
		return -1
	}
	return t.calls.Load() - t.collisions.Load()
}

func (h *hotKeys[K]) decayLoop(ctx context.Context, log *slog.Logger) {
	decays := loop.Loop{Name: "hot_key_decay", Every: halfLife, Timeout: 2 * halfLife, Log: log}
	decays.Run(ctx, func(ctx context.Context) error {
		if err := loop.Sleep(ctx, halfLife); err != nil {
			return err
		}
		h.decay(time.Now())
		return nil
	})
}

// decay halves every count, and the time that the counts cover.
func (h *hotKeys[K]) decay(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.since = now.Add(-now.Sub(h.since) / 2)
	for i := range h.slots {
		if t := h.slots[i].Load(); t != nil {
			for _, count := range []*atomic.Int64{&t.calls, &t.misses, &t.collisions} {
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
	for i := range h.slots {
		t := h.slots[i].Load()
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
