package cachesvc

import (
	"time"

	"github.com/maypok86/otter/v2"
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

// copyOverhead is about what a local copy takes besides its entry.
const copyOverhead = 256

// localCopies holds the latest readings, or nothing when it is switched off.
// A spent reading stays until it is replaced or its room is needed.
type localCopies[K ID, V any] struct {
	readings *otter.Cache[K, *reading[V]]
}

func newLocalCopies[K ID, V any](maxBytes int64) localCopies[K, V] {
	if maxBytes == 0 {
		return localCopies[K, V]{}
	}
	return localCopies[K, V]{otter.Must(&otter.Options[K, *reading[V]]{
		MaximumWeight: uint64(maxBytes),
		Weigher:       func(_ K, r *reading[V]) uint32 { return uint32(r.size + copyOverhead) },
	})}
}

func (l localCopies[K, V]) get(id K) *reading[V] {
	if l.readings == nil {
		return nil
	}
	r, _ := l.readings.GetIfPresent(id)
	return r
}

func (l localCopies[K, V]) put(id K, r *reading[V]) {
	if l.readings != nil {
		l.readings.Set(id, r)
	}
}

func (l localCopies[K, V]) bytes() int64 {
	if l.readings == nil {
		return 0
	}
	return int64(l.readings.WeightedSize())
}
