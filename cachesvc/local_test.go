package cachesvc

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// request reports whether an id was a hit, and offers a copy if it was not.
func request(l *localCopies[int, string], id int) bool {
	if held := l.find(id); held != nil {
		held.use()
		return true
	}
	l.put(&localCopy[int, string]{id: id, reading: reading[string]{size: 600}})
	return false
}

// zipf returns a source of ids below n, with the skew of a shop's traffic.
func zipf(n int) func() int {
	sums, random := make([]float64, n), rand.New(rand.NewPCG(1, 2))
	for i := range sums {
		sums[i] = sums[max(i-1, 0)] + math.Pow(float64(i+1), -0.99)
	}
	return func() int {
		id, _ := slices.BinarySearch(sums, random.Float64()*sums[n-1])
		return id
	}
}

func TestTheBusiestRowsAreKept(t *testing.T) {
	t.Parallel()
	const rows, room, requests = 10_000, 1000, 100_000
	l, next := newLocalCopies[int, string](room*(600+copyOverhead)), zipf(rows)
	hitShare := func(id func(i int) int) (share float64) {
		for i := range requests {
			if request(l, id(i)) {
				share += 1.0 / requests
			}
		}
		if l.bytes.Load() > l.maxBytes {
			t.Fatalf("%d bytes are held, of %d", l.bytes.Load(), l.maxBytes)
		}
		return share
	}
	// The thousand busiest rows get 0.756 of the requests. Keeping the latest would hit 0.66.
	for _, first := range []int{0, rows} { // and then other rows become the busy ones
		busy := func(int) int { return first + next() }
		hitShare(busy)
		if share := hitShare(busy); share < 0.70 {
			t.Errorf("from id %d: %.3f of requests hit", first, share)
		}
	}
	for id := range 5 * room {
		request(l, -id)
	}
	for id := rows; id < rows+20; id++ {
		if l.find(id) == nil {
			t.Errorf("a crawler has pushed out the busy id %d", id)
		}
	}
}

// A call finds a copy, and only then asks whether the log is current.
func TestAnEvictedCopyLastsForNobody(t *testing.T) {
	t.Parallel()
	l := newLocalCopies[int, string](1 << 20)
	held := &localCopy[int, string]{id: 1, reading: reading[string]{sent: time.Now(), life: time.Hour}}
	held.unchanged.Store(true)
	l.put(held)
	l.put(&localCopy[int, string]{id: 1})
	if held.lasts(time.Now()) {
		t.Error("it lasts, though no change can reach it")
	}
}
