package cachesvc

import (
	"hash/maphash"
	"math"
	"sync"
	"sync/atomic"
)

// A localCopy is a reading that the instance keeps.
type localCopy[K ID, V any] struct {
	id   K
	uses atomic.Uint32
	// unchanged says that the change log, as far as it has been read, has nothing
	// that the copy lacks. replaced says that a later version is known.
	unchanged, replaced atomic.Bool
	// retryAfter is how long after sent the copy answers, stale, with no new read.
	retryAfter atomic.Int64
	reading[V]
}

func (c *localCopy[K, V]) weight() int64 { return int64(c.size + copyOverhead) }

const (
	// copyOverhead is about what a local copy takes besides its entry.
	copyOverhead = 256
	// bytesPerSlot gives the table several slots for each copy that fits.
	bytesPerSlot = 256
	slotsPerID   = 4
	// countersPerSlot makes it rare for two ids to share a counter.
	countersPerSlot = 8
	maxUses         = math.MaxUint8
	// candidates is how many copies are compared to find one to evict.
	candidates = 8
)

// localCopies holds the most used readings that fit. Each id may sit in one of a
// few slots, and finding it takes no lock.
//
// Uses are counted for every id, in its copy or else in a counter. A new reading
// evicts only copies that are used less, so a crawler pushes no busy row out.
// Counts are halved as misses mount up, so rows that once were busy give way.
type localCopies[K ID, V any] struct {
	seed     maphash.Seed
	slots    []atomic.Pointer[localCopy[K, V]] // none when switched off
	maxBytes int64
	bytes    atomic.Int64

	mu       sync.Mutex // for writers
	counters []uint8
	misses   int // since the counts were halved
	hand     int // the slot at which the last search for a victim ended
}

func newLocalCopies[K ID, V any](maxBytes int64) *localCopies[K, V] {
	slots := maxBytes / bytesPerSlot / slotsPerID * slotsPerID
	return &localCopies[K, V]{
		seed:     maphash.MakeSeed(),
		slots:    make([]atomic.Pointer[localCopy[K, V]], slots),
		maxBytes: maxBytes,
		counters: make([]uint8, slots*countersPerSlot),
	}
}

// slotsOf returns neighbours, which the processor fetches together.
func (l *localCopies[K, V]) slotsOf(id K) []atomic.Pointer[localCopy[K, V]] {
	if len(l.slots) == 0 {
		return nil
	}
	first := maphash.Comparable(l.seed, id) % uint64(len(l.slots)/slotsPerID) * slotsPerID
	return l.slots[first : first+slotsPerID]
}

func (l *localCopies[K, V]) counterOf(id K) *uint8 {
	return &l.counters[maphash.Comparable(l.seed, id)%uint64(len(l.counters))]
}

// find returns an id's copy, however old, or nil.
func (l *localCopies[K, V]) find(id K) *localCopy[K, V] {
	slots := l.slotsOf(id)
	for i := range slots {
		if held := slots[i].Load(); held != nil && held.id == id {
			return held
		}
	}
	return nil
}

// use counts a hit. The busiest copies are at the limit, so cores only read them.
func (c *localCopy[K, V]) use() {
	if c.uses.Load() < maxUses {
		c.uses.Add(1)
	}
}

// put counts a miss, and keeps the copy if it is worth its room. An earlier one
// of the same id never stays.
func (l *localCopies[K, V]) put(c *localCopy[K, V]) {
	if len(l.slots) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.misses++; l.misses > 2*len(l.slots) {
		l.halve()
	}
	slots := l.slotsOf(c.id)
	place := &slots[0]
	for i := range slots {
		if held := slots[i].Load(); held != nil && held.id == c.id {
			l.evict(&slots[i])
		}
		if usesOf(&slots[i]) < usesOf(place) {
			place = &slots[i]
		}
	}
	counter := l.counterOf(c.id)
	*counter = min(*counter, maxUses-1) + 1
	uses := int(*counter)

	if c.weight() > l.maxBytes || usesOf(place) >= uses {
		return
	}
	l.evict(place)
	for l.bytes.Load()+c.weight() > l.maxBytes {
		victim := l.leastUsed()
		if usesOf(victim) >= uses {
			return
		}
		l.evict(victim)
	}
	c.uses.Store(uint32(*counter))
	l.bytes.Add(c.weight())
	place.Store(c)
}

// usesOf is -1 for an empty slot.
func usesOf[K ID, V any](slot *atomic.Pointer[localCopy[K, V]]) int {
	if held := slot.Load(); held != nil {
		return int(held.uses.Load())
	}
	return -1
}

// leastUsed returns the slot of the least used of the next few copies. There must be one.
func (l *localCopies[K, V]) leastUsed() (least *atomic.Pointer[localCopy[K, V]]) {
	for seen := 0; seen < candidates; {
		l.hand = (l.hand + 1) % len(l.slots)
		if slot := &l.slots[l.hand]; slot.Load() != nil {
			if seen++; least == nil || usesOf(slot) < usesOf(least) {
				least = slot
			}
		}
	}
	return least
}

// evict empties a slot. The copy's count goes back to its counter.
func (l *localCopies[K, V]) evict(slot *atomic.Pointer[localCopy[K, V]]) {
	if held := slot.Swap(nil); held != nil {
		held.unchanged.Store(false) // a call may still hold it, and no change can mark it now
		l.bytes.Add(-held.weight())
		counter := l.counterOf(held.id)
		*counter = max(*counter, uint8(min(held.uses.Load(), maxUses)))
	}
}

func (l *localCopies[K, V]) halve() {
	l.misses = 0
	for i := range l.counters {
		l.counters[i] /= 2
	}
	for i := range l.slots {
		if held := l.slots[i].Load(); held != nil {
			held.uses.Store(held.uses.Load() / 2)
		}
	}
}

// sweep evicts the copies that are spent. It holds up no writer for long.
func (l *localCopies[K, V]) sweep(spent func(*localCopy[K, V]) bool) {
	for i := 0; i < len(l.slots) && l.bytes.Load() > 0; i++ {
		if held := l.slots[i].Load(); held != nil && spent(held) {
			l.mu.Lock()
			if l.slots[i].Load() == held {
				l.evict(&l.slots[i])
			}
			l.mu.Unlock()
		}
	}
}
