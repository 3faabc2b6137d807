package cachesvc

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

// maxChanges is how many changed rows are remembered, at least. At most it is twice that.
const maxChanges = 50_000

// follower reads the change log, and says which copies may outlast the local lag.
//
// Such a copy answers a call only if a read of the log, sent less than a local lag
// before the call began, has found no change that the copy lacks. So the log
// stands in for a read of Redis, and every stated time holds as it would without.
//
// Marking the copies that are held is not enough, because an edit leaves its old
// entry in Redis. Here the copy is made after the change has passed:
//
//	edit      COMMIT v2                               entry replaced: visible
//	log                 ── v2 seen
//	instance                         ── GET v1 ── keeps v1 ─────────────────────
//
// So changes are remembered, and a copy lasts only if its entry's age shows that
// its row was read after the last of them. A version is no such proof, since a
// restore uses its numbers again. TestACopyOfAnOldEntryIsShort forces this race.
type follower[K ID, V any] struct {
	read   func(ctx context.Context, cursor string, changed func(K, int64)) (string, error)
	local  *localCopies[K, V]
	short  bool          // no copy lasts: see Options.ShortCopies
	turn   chan struct{} // holds a token during a read, and so guards cursor
	cursor string
	// until is a local lag after the last read that reached the log's end was sent.
	until atomic.Pointer[time.Time]

	mu sync.Mutex
	changeHistory[K]
}

// changeHistory holds the changes read since the log was joined.
type changeHistory[K ID] struct {
	since           time.Time // zero until then
	recent, earlier map[K]change
	// Every change in earlier was seen by earlierEnded, and every one that is in
	// neither map by forgotten.
	earlierEnded, forgotten time.Time
}

// A change stands for all that the log has had of one row, in whatever order.
type change struct {
	version int64     // the highest
	seen    time.Time // after the last commit
}

func (h *changeHistory[K]) lastChange(id K) change {
	if last, ok := h.recent[id]; ok {
		return last
	}
	return h.earlier[id]
}

// current reports whether the log has been read late enough for a call that began at began.
func (f *follower[K, V]) current(began time.Time) bool {
	until := f.until.Load()
	return !f.short && until != nil && began.Before(*until)
}

// keepsFresh reports whether a copy that is past its local lag answers a call. The
// order matters: a read of the log outdates the copies before it advances until.
func (f *follower[K, V]) keepsFresh(c *localCopy[K, V], began time.Time) bool {
	return f.current(began) && c.lasts(began)
}

func (c *localCopy[K, V]) lasts(began time.Time) bool {
	return c.unchanged.Load() && began.Sub(c.sent) <= c.life
}

// keep offers a reading to the local copies, marked by the changes seen so far.
func (f *follower[K, V]) keep(id K, r *reading[V]) {
	f.mu.Lock()
	defer f.mu.Unlock()
	last := f.lastChange(id)
	mayLack := r.mayPredate(last.seen)
	replaced := mayLack && r.Version < last.version || r.mayPredate(f.forgotten)
	joined := !f.since.IsZero() && r.sent.After(f.since)

	c := &localCopy[K, V]{id: id, reading: *r}
	c.replaced.Store(replaced)
	if joined && !f.short && !replaced && !mayLack && r.hasRow() {
		c.unchanged.Store(true)
		c.Expires = cmp.Or(r.Expires, r.sent.Add(r.left))
	}
	f.local.put(c)
}

// record remembers a row's change, and outdates its copy.
func (f *follower[K, V]) record(id K, version int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now, highest := time.Now(), max(version, f.lastChange(id).version)
	if len(f.recent) == maxChanges {
		f.recent, f.earlier = nil, f.recent
		f.earlierEnded, f.forgotten = now, f.earlierEnded
	}
	if f.recent == nil {
		f.recent = map[K]change{}
	}
	f.recent[id] = change{highest, now}
	f.local.find(id).outdate(version)
}

// outdate ends a copy with its local lag, now that a row of the given version has been seen.
func (c *localCopy[K, V]) outdate(version int64) {
	if c == nil {
		return
	}
	if c.Version < version {
		c.replaced.Store(true)
	}
	c.unchanged.Store(false)
}

// ReadChanges reads the change log now. No bound needs it. After an edit, it keeps
// the old row from being answered stale, should the database fail before the next read.
func (c *Cache[K, V]) ReadChanges(ctx context.Context) error {
	if !c.followsLog() || c.changes.short && c.Lifetimes().StaleIfError == 0 {
		return nil
	}
	return c.changes.follow(ctx, c.Lifetimes)
}

func (c *Cache[K, V]) followsLog() bool { return c.changes.read != nil && c.limits.LocalBytes > 0 }

func (c *Cache[K, V]) followLoop(ctx context.Context) {
	reads := loop.Loop{Name: "change_log_follow", Every: minInterval, Timeout: scanTimeout, Log: c.log}
	var rest time.Duration
	reads.Run(ctx, func(ctx context.Context) error {
		if err := loop.Sleep(ctx, rest); err != nil {
			return err
		}
		rest = c.Lifetimes().checkEvery()
		return c.ReadChanges(ctx)
	})
}

// follow reads the log to its end.
func (f *follower[K, V]) follow(ctx context.Context, lifetimes func() Lifetimes) (err error) {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case f.turn <- struct{}{}:
	}
	defer func() { <-f.turn }()
	defer recoverAs(&err)
	until := time.Now().Add(lifetimes().LocalLag)
	next, err := f.read(ctx, f.cursor, f.record)
	if err != nil {
		return err
	}
	switch {
	case next == "":
		f.leave()
	case f.cursor == "":
		f.join()
		fallthrough
	default:
		f.until.Store(&until)
	}
	f.cursor = next
	return nil
}

func (f *follower[K, V]) join() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.since = time.Now()
}

// leave starts afresh after a gap in the log, in which any row may have changed.
func (f *follower[K, V]) leave() {
	f.mu.Lock()
	f.changeHistory = changeHistory[K]{}
	f.mu.Unlock()
	f.local.sweep(func(*localCopy[K, V]) bool { return true })
}
