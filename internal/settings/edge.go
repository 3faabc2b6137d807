package settings

import (
	"context"
	"time"
)

const (
	// EdgeOverrun is how long past its s-maxage a shared cache may serve an
	// answer: nginx counts in whole seconds and adds up to one, and it counts
	// from when the answer reaches it.
	EdgeOverrun = time.Second + 250*time.Millisecond
	// EdgeMargin is what the promise allows beyond the edge TTL. A request that
	// takes longer than the difference between the two gets a lower s-maxage.
	EdgeMargin = EdgeOverrun + 250*time.Millisecond
)

// EdgeLag is how long after an entry is gone its value may still be served by a
// shared cache, which may have had it from a local copy. It is zero with no edge TTL.
func (l Lifetimes) EdgeLag() time.Duration {
	if l.EdgeTTL == 0 {
		return 0
	}
	return l.LocalLag + l.EdgeTTL + EdgeMargin
}

// edgeFormat marks the record of an edge lag. The first release knows no edge,
// and takes that record for a long local lag, so its times allow for it too.
const edgeFormat = "edge"

func edgeRecord(l Lifetimes, usedUntil time.Time) lifetimeRecord {
	return lifetimeRecord{LocalLag: l.EdgeLag(), Format: edgeFormat, UsedUntil: usedUntil, NeededUntil: usedUntil.Add(l.EdgeLag())}
}

// Edge is what limits the time for which a shared cache may keep an answer.
type Edge struct {
	// TTL is zero if it may keep none.
	TTL time.Duration
	// ShortestTTL stands for the entry's life, in an answer that has no entry.
	ShortestTTL time.Duration
}

// Edge returns the limits for a request that begins now. It does no I/O.
func (s *Store) Edge() Edge {
	inUse := s.inUse.Load()
	if inUse.EdgeTTL == 0 || time.Since(inUse.read) > trustFor {
		return Edge{}
	}
	edge := Edge{TTL: inUse.EdgeTTL, ShortestTTL: inUse.TTL - inUse.Jitter}
	if hold := inUse.edgeHold; time.Now().Before(hold.until) {
		return Edge{TTL: min(edge.TTL, hold.TTL), ShortestTTL: min(edge.ShortestTTL, hold.ShortestTTL)}
	}
	return edge
}

// An edgeHold keeps the former limits for a local lag after higher ones are on
// record. A time that was stated just before allows only for the former, and
// until then a local copy may still hold the value which that time is to end.
type edgeHold struct {
	Edge
	until time.Time
}

// holdEdge gives next its hold, once its lifetimes are on record. An instance
// that has just started has no copies, and needs none.
func (s *Store) holdEdge(ctx context.Context, last, next *snapshot) error {
	next.edgeHold = last.edgeHold
	unchanged := next.Lifetimes == last.Lifetimes && time.Since(last.read) <= trustFor
	if unchanged || next.EdgeTTL == 0 || last.read.IsZero() {
		return nil
	}
	largest, err := s.Largest(ctx)
	next.edgeHold = edgeHold{Edge: s.Edge(), until: time.Now().Add(largest.LocalLag)}
	return err
}
