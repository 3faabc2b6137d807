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

// localCopies holds the latest readings. A spent reading stays until it is
// replaced or its room is needed.
//
// It is an interface so that otter's generic types stay out of Cache's. Every
// package that names a Cache would otherwise compile them again, for seconds.
type localCopies[K ID, V any] interface {
	GetIfPresent(id K) (*reading[V], bool)
	Set(id K, r *reading[V]) (*reading[V], bool)
	WeightedSize() uint64
}

func newLocalCopies[K ID, V any](maxBytes int64) localCopies[K, V] {
	if maxBytes == 0 {
		return noCopies[K, V]{}
	}
	return otter.Must(&otter.Options[K, *reading[V]]{
		MaximumWeight: uint64(maxBytes),
		Weigher:       func(_ K, r *reading[V]) uint32 { return uint32(r.size + copyOverhead) },
	})
}

// noCopies is the local tier switched off.
type noCopies[K ID, V any] struct{}

func (noCopies[K, V]) GetIfPresent(K) (*reading[V], bool)     { return nil, false }
func (noCopies[K, V]) Set(K, *reading[V]) (*reading[V], bool) { return nil, false }
func (noCopies[K, V]) WeightedSize() uint64                   { return 0 }
