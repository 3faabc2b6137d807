package cachesvc

import (
	"context"
	"hash/maphash"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

// A reading is the result of one read of Redis or the database.
//
// It answers the calls that began by until, which is counted from before the
// read was sent. Local copies and calls that join a flight both go by that one
// time, so no wait, queue or copy on the way can add to a value's age.
type reading[V any] struct {
	Answer[V]
	until time.Time
	size  int // of the entry, in bytes
}

func (r *reading[V]) answers(began time.Time) bool { return !began.After(r.until) }

const (
	// copyOverhead is about what a local copy takes besides its entry.
	copyOverhead = 256
	// bytesPerSlot gives the table several slots for each copy that fits.
	bytesPerSlot = 256
	sweepEvery   = 250 * time.Millisecond
)

// localCopies holds readings until they are spent. Each id may sit in one of
// two slots, and reading one takes no lock.
//
// A copy lasts a local lag at most, so there is no eviction to get right: with
// no room, a reading is not kept, and busy ids are the first to come back for
// the room that the next sweep makes. A general cache would fill up with spent
// copies, and spend time on ranking them.
type localCopies[K ID, V any] struct {
	seed     maphash.Seed
	slots    []atomic.Pointer[localCopy[K, V]] // none when switched off
	maxBytes int64
	bytes    atomic.Int64
}

type localCopy[K ID, V any] struct {
	id K
	*reading[V]
}

func (c *localCopy[K, V]) weight() int64 { return int64(c.size + copyOverhead) }

func newLocalCopies[K ID, V any](maxBytes int64) *localCopies[K, V] {
	slots := make([]atomic.Pointer[localCopy[K, V]], maxBytes/bytesPerSlot)
	return &localCopies[K, V]{seed: maphash.MakeSeed(), slots: slots, maxBytes: maxBytes}
}

// slotsOf returns neighbours, which the processor fetches together.
func (l *localCopies[K, V]) slotsOf(id K) []atomic.Pointer[localCopy[K, V]] {
	if len(l.slots) < 2 {
		return nil
	}
	first := maphash.Comparable(l.seed, id) % uint64(len(l.slots)/2) * 2
	return l.slots[first : first+2]
}

// get returns a reading that answers a call which began at began, or nil.
func (l *localCopies[K, V]) get(id K, began time.Time) *reading[V] {
	slots := l.slotsOf(id)
	for i := range slots {
		if held := slots[i].Load(); held != nil && held.id == id && held.answers(began) {
			return held.reading
		}
	}
	return nil
}

// put keeps a reading if there is room. An earlier one of the same id never stays.
func (l *localCopies[K, V]) put(id K, r *reading[V]) {
	slots := l.slotsOf(id)
	for i := range slots {
		if held := slots[i].Load(); held != nil && held.id == id {
			l.drop(&slots[i], held)
		}
	}
	for i := range slots {
		if slots[i].Load() != nil {
			continue
		}
		kept := &localCopy[K, V]{id, r}
		if l.bytes.Add(kept.weight()) > l.maxBytes || !slots[i].CompareAndSwap(nil, kept) {
			l.bytes.Add(-kept.weight())
		}
		return
	}
}

func (l *localCopies[K, V]) drop(slot *atomic.Pointer[localCopy[K, V]], held *localCopy[K, V]) {
	if slot.CompareAndSwap(held, nil) {
		l.bytes.Add(-held.weight())
	}
}

func (l *localCopies[K, V]) sweepLoop(ctx context.Context) {
	for loop.Sleep(ctx, sweepEvery) == nil {
		now := time.Now()
		for i := 0; i < len(l.slots) && l.bytes.Load() > 0; i++ {
			if held := l.slots[i].Load(); held != nil && !held.answers(now) {
				l.drop(&l.slots[i], held)
			}
		}
	}
}
