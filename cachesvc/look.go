package cachesvc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// lookTimeout bounds one round trip of a look. No caller of Get waits for it.
const lookTimeout = 2 * time.Second

// Sighting is what Redis held for one id at one instant.
//
// Take an edit that committed before the look, and let now be when Look
// returned. Unless the lease was held, no call that begins after
//
//	now + TTL + local lag   if Cached with an older Version
//	now + local lag         otherwise
//
// gets a row from before the edit, as long as Redis does not go back to older
// data. A held lease may belong to a fill that has read the old row: look again
// when it is over.
type Sighting struct {
	// Err says that Redis did not answer for this id. Nothing else is then set.
	Err error
	// Lease is how long a fill may yet hold the key; zero if none does.
	Lease time.Duration
	// Cached says that there is an entry which a read would accept.
	Cached bool
	// Unusable says that the key holds something else: another type, a damaged
	// or foreign entry, or one with an impossible TTL. A read would overwrite it.
	Unusable bool
	// OtherOrigin says that it is an entry which the Source's Origins refuse, and
	// TTL how long it has left. A cache without Origins would serve it.
	OtherOrigin bool

	// These describe an entry that is Cached.
	Found    bool          // false for a cached "not found"
	Version  int64         // 0 for an id that had no row
	TTL      time.Duration // left
	FilledAt time.Time     // by the clock of the instance that filled it
}

// Entry is a [Sighting] with the value, if it is Cached and Found.
type Entry[V any] struct {
	Sighting
	Value V
}

// Look sees each id's lease and entry in one step. It never fills. There is a
// sighting for every id, in order, even with an error, which is the first of
// theirs.
//
// It fetches headers only, so it takes an entry whose body is damaged for a
// sound one, which errs toward a later time.
func (c *Cache[K, V]) Look(ctx context.Context, ids []K) ([]Sighting, error) {
	replies, err := c.look(ctx, ids, openingBytes)
	sightings := make([]Sighting, len(ids))
	for i, r := range replies {
		h, _, _, flaw := r.header(c.owner)
		if flaw == nil {
			flaw = c.checkOrigin(h, r.left)
		}
		sightings[i] = sightingOf(r, h, flaw)
	}
	return sightings, err
}

// Inspect is [Cache.Look] with whole entries, checked and decoded.
func (c *Cache[K, V]) Inspect(ctx context.Context, ids []K) ([]Entry[V], error) {
	const toTheEnd = -1
	replies, err := c.look(ctx, ids, toTheEnd)
	entries := make([]Entry[V], len(ids))
	for i, r := range replies {
		h, value, flaw := c.decodeEntry(c.Key(ids[i]), r.stored)
		entries[i].Sighting = sightingOf(r, h, flaw)
		if flaw == nil {
			entries[i].Value = value
		}
	}
	return entries, err
}

// look goes past the breaker: its callers need the truth about Redis, not speed.
func (c *Cache[K, V]) look(ctx context.Context, ids []K, length int) (replies []reply, firstErr error) {
	for group := range slices.Chunk(ids, maxGroup) {
		calls := make([]call, len(group))
		for i, id := range group {
			calls[i] = call{key: c.Key(id), args: []any{length}}
		}
		tripCtx, cancel := context.WithTimeout(ctx, max(lookTimeout, c.limits.RedisTimeout))
		answered := false
		for i, r := range c.redis.run(tripCtx, lookScript, calls) {
			if r.err != nil {
				r.err = fmt.Errorf("cachesvc: look at %s: %w", calls[i].key, r.err)
			}
			replies, firstErr, answered = append(replies, r), cmp.Or(firstErr, r.err), answered || r.err == nil
		}
		cancel()
		if !answered { // spare the caller a time-out for each group that is left
			unasked := slices.Repeat([]reply{{stored: stored{err: firstErr}}}, len(ids)-len(replies))
			return append(replies, unasked...), firstErr
		}
	}
	return replies, firstErr
}

func sightingOf(r reply, h header, flaw error) Sighting {
	lease := time.Duration(r.number) * time.Millisecond
	if errors.Is(flaw, errOtherOrigin) {
		return Sighting{Lease: lease, Unusable: true, OtherOrigin: true, TTL: r.left}
	}
	if flaw != nil {
		return Sighting{Err: r.err, Lease: lease, Unusable: r.exists}
	}
	return Sighting{Lease: lease, Cached: true, Found: h.found, Version: h.version, TTL: r.left, FilledAt: h.filled}
}
