package settings

import (
	"context"
	"time"
)

const (
	// lagKeptFor is how long an instance that cannot read the settings keeps its
	// local lag. Without it every request would go to Redis, just when the database
	// is down. At the usual TTLs, Redis has nothing left to read by then.
	lagKeptFor = 10 * time.Minute
	// catchUpTimeout is the most by which CatchUp holds up a fill.
	catchUpTimeout = 200 * time.Millisecond
)

// keptLagRecord has every promise allow for the lag of an instance that is cut off.
// The price is that a lowered lag shows in stated times only lagKeptFor later.
func keptLagRecord(l Lifetimes, format string, usedUntil time.Time) lifetimeRecord {
	usedUntil = usedUntil.Add(lagKeptFor)
	return lifetimeRecord{LocalLag: l.LocalLag, Format: format, UsedUntil: usedUntil, NeededUntil: usedUntil.Add(l.LocalLag)}
}

// whileStale returns the lifetimes that every promise allows for, whatever has
// been saved since. The TTL costs nothing in an outage, in which nothing is filled.
func (s *snapshot) whileStale() Lifetimes {
	l := Lifetimes{TTL: time.Second, StaleIfError: s.StaleIfError}
	if time.Since(s.recorded) <= lagKeptFor {
		l.LocalLag = s.LocalLag
	}
	return l
}

// CatchUp reads the settings if they are stale. Call it when the database has just
// answered, so that the fills which follow an outage get their whole TTL.
func (s *Store) CatchUp(ctx context.Context) {
	if !s.Stale() || !s.catchUps.Allow() || !s.syncing.TryLock() {
		return
	}
	defer s.syncing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	_ = s.sync(ctx) // Run reports a failure that lasts
}
