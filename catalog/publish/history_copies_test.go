package publish_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// longestLag is the most that the history's changes of settings choose.
const longestLag = lag * 3 / 2

// copies is the history's part in local copies that last.
type copies struct {
	// stalledUntil holds up the answers of the change log, in Unix nanoseconds.
	stalledUntil atomic.Int64

	mu       sync.Mutex
	lastRead map[copyOf]time.Time
	// lasting counts the answers from copies that were older than any local lag.
	lasting int
}

type copyOf struct {
	in *instance
	id int64
}

// followLog gives an instance the change log, with delays and stalls.
func (h *history) followLog(r rig) func(*detail.Source) {
	log := changelog.New(r.db, testserver.Logger(h.t))
	return func(source *detail.Source) {
		source.Changes = func(ctx context.Context, cursor string, changed func(id, version int64)) (next string, err error) {
			h.delay(func() { next, err = log.Follow(ctx, cursor, changed) }, 0)
			_ = loop.Sleep(ctx, time.Until(time.Unix(0, h.copies.stalledUntil.Load())))
			return next, err
		}
	}
}

// stallLog edits and flushes meanwhile, so that only the log could tell of the edit.
func (h *history) stallLog(in *instance) error {
	h.copies.stalledUntil.Store(time.Now().Add(h.dice.millis(400, 1200)).UnixNano())
	if err := h.rig.redis.Client.FlushAll(h.t.Context()).Err(); err != nil {
		return err
	}
	return h.edit(in)
}

func (c *copies) count(in *instance, a answer, tier cachesvc.Tier) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lastRead == nil {
		c.lastRead = map[copyOf]time.Time{}
	}
	if last, read := c.lastRead[copyOf{in, a.id}]; tier != cachesvc.TierLocal {
		c.lastRead[copyOf{in, a.id}] = a.ended
	} else if read && a.began.Sub(last) > longestLag {
		c.lasting++
	}
}

// A follower is one instance's reads of the change log, which a race can stall.
type follower struct {
	log     *changelog.Log
	reads   atomic.Int64 // that have begun
	stalled atomic.Bool
	// read is the safeguard, or what has taken its place.
	read followFunc
}

type followFunc = func(ctx context.Context, cursor string, changed func(id, version int64)) (string, error)

func (f *follower) follow(ctx context.Context, cursor string, changed func(id, version int64)) (string, error) {
	if f.stalled.Load() {
		return "", context.DeadlineExceeded
	}
	return f.log.Follow(ctx, cursor, changed)
}

// awaitReads returns once n reads have begun and ended.
func (f *follower) awaitReads(t *testing.T, n int64) {
	before := f.reads.Load()
	testserver.Eventually(t, "the log to be read", func() bool { return f.reads.Load() > before+n })
}

func (f *follower) start(h *history) *instance {
	r := h.rig
	r.source = func(source *detail.Source) {
		source.Changes = func(ctx context.Context, cursor string, changed func(id, version int64)) (string, error) {
			f.reads.Add(1)
			return f.read(ctx, cursor, changed)
		}
	}
	in := r.start(h.t)
	f.awaitReads(h.t, 1)
	return in
}

// TestHistoryCatchesSabotageOfCopies is TestHistoryCatchesSabotage for copies that last.
func TestHistoryCatchesSabotageOfCopies(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		race     func(*history, *follower)
		sabotage func(*history, *follower)
	}{
		"copies get no change":             {copyIsHeld, followNothing},
		"a stalled log counts as read":     {logStalls, ignoreErrors},
		"an unlogged batch is passed over": {firstReleaseEdits, ignoreErrors},
		"a change is forgotten":            {oldEntryIsReadAfterTheChange, forgetChanges},
		"a start ignores earlier batches":  {instanceStartsAfterTheChange, joinAtTheEnd},
		"a restore goes unnoticed":         {logIsRestored, ignoreGaps},
		"a replacement goes unheard":       {publishNowMendsAnEntry, announceNothing},
	} {
		play := func(t *testing.T, sabotage func(*history, *follower)) []string {
			r := newRig(t, testserver.SQLite(t), 2, time.Hour)
			r.limits.Lease, r.limits.QueryTimeout = time.Second, 700*time.Millisecond
			h, f := newHistory(t, r, 1, 2), &follower{log: changelog.New(r.db, testserver.Logger(t))}
			h.instances, f.read = []*instance{r.start(t)}, f.follow
			sabotage(h, f)
			if test.race(h, f); len(h.answers) == 0 {
				t.Fatal("no request was answered")
			}
			return h.judge().broken
		}
		t.Run(name+"/sound", func(t *testing.T) {
			t.Parallel()
			if broken := play(t, func(*history, *follower) {}); len(broken) > 0 {
				t.Errorf("the judge said %q", broken)
			}
		})
		t.Run(name+"/sabotaged", func(t *testing.T) {
			t.Parallel()
			// On a busy machine the log is now and then late, and a short copy hides the sabotage.
			for range 8 {
				if len(play(t, test.sabotage)) > 0 {
					return
				}
			}
			t.Error("the judge found nothing")
		})
	}
}

// holdCopy leaves an instance with a copy of product 1 that lasts, and Redis with no entry.
func (h *history) holdCopy(f *follower) *instance {
	in := f.start(h)
	testserver.Eventually(h.t, "the product to be read", func() bool {
		_, err := in.cache.Get(h.t.Context(), 1)
		return err == nil
	})
	h.deleteKey(in.cache.Key(1))
	return in
}

func copyIsHeld(h *history, f *follower) {
	in := h.holdCopy(f)
	h.requestAtStatedTime(in, in.firstLook(in.reprice(7, 1)), 1)
}

func logStalls(h *history, f *follower) {
	in := h.holdCopy(f)
	f.stalled.Store(true)
	h.requestAtStatedTime(in, in.firstLook(in.reprice(7, 1)), 1)
}

// editUnheard makes an edit whose traces a race can change before the log is read.
func (h *history) editUnheard(in *instance, f *follower, then func()) {
	f.stalled.Store(true)
	f.awaitReads(h.t, 0)
	p := in.firstLook(in.reprice(7, 1))
	then()
	f.stalled.Store(false)
	f.awaitReads(h.t, 1)
	h.requestAtStatedTime(in, p, 1)
}

func emptyLog(in *instance) {
	in.exec("DELETE FROM shelflife_changes")
	in.exec("UPDATE shelflife_counters SET value = 0 WHERE name = 'changes'")
}

func firstReleaseEdits(h *history, f *follower) {
	in := h.holdCopy(f)
	h.editUnheard(in, f, func() {
		emptyLog(in)
		in.exec("UPDATE shelflife_batches SET logged_state = ''")
	})
}

// logIsRestored gives the edit the position of a lost one, which the follower has passed.
func logIsRestored(h *history, f *follower) {
	in := h.holdCopy(f)
	in.reprice(8, 2)
	f.awaitReads(h.t, 1)
	f.stalled.Store(true)
	f.awaitReads(h.t, 0)
	emptyLog(in)
	h.editUnheard(in, f, func() {})
}

// readOldEntry makes a copy of an entry that a batch has outdated, and then takes the entry away.
func (h *history) readOldEntry(in *instance, batchID int64) {
	h.request(in, 1)
	h.deleteKey(in.cache.Key(1))
	h.requestAtStatedTime(in, in.firstLook(batchID), 1)
}

// editWithNoLook leaves the first look for later, and the old entry in Redis.
func (h *history) editWithNoLook() int64 {
	editor := h.instances[0]
	editor.batches.OnApplied(func(context.Context, int64) {})
	editor.warm(1)
	return editor.reprice(7, 1)
}

func oldEntryIsReadAfterTheChange(h *history, f *follower) {
	in := f.start(h)
	batchID := h.editWithNoLook()
	f.awaitReads(h.t, 2)
	h.readOldEntry(in, batchID)
}

func instanceStartsAfterTheChange(h *history, f *follower) {
	batchID := h.editWithNoLook()
	h.readOldEntry(f.start(h), batchID)
}

// publishNowMendsAnEntry has a stranger write an entry back whose version and age both look right.
func publishNowMendsAnEntry(h *history, f *follower) {
	ctx, in := h.t.Context(), f.start(h)
	in.exec(insertProduct, firstTampered, "BY-SQL", 2)
	in.warm(firstTampered)
	key := in.cache.Key(firstTampered)
	old := h.rig.redis.Client.Get(ctx, key).Val()
	in.exec("UPDATE shelflife_products SET version = 1 WHERE id = ?", firstTampered)
	batchID := in.reprice(7, firstTampered)
	h.tampered[firstTampered] = batchID
	in.firstLook(batchID)
	f.awaitReads(h.t, 1)
	time.Sleep(h.rig.limits.Lease + lag)
	testserver.Must(h.t, h.rig.redis.Client.SetEx(ctx, key, old, time.Hour).Err())
	h.request(in, firstTampered)

	publisher := h.instances[0] // an instance hears of its own refreshes
	publisher.background(publisher.Run)
	testserver.Must(h.t, publisher.PublishNow(ctx, batchID, "history"))
	h.requestAtStatedTime(in, publisher.awaitDone(batchID), firstTampered)
}

func ignoreChange(int64, int64) {}

func followNothing(_ *history, f *follower) {
	f.read = func(ctx context.Context, cursor string, _ func(id, version int64)) (string, error) {
		return f.follow(ctx, cursor, ignoreChange)
	}
}

func ignoreErrors(_ *history, f *follower) {
	f.read = func(ctx context.Context, cursor string, changed func(id, version int64)) (string, error) {
		if next, err := f.follow(ctx, cursor, changed); err == nil {
			return next, nil
		}
		return cursor, nil
	}
}

func joinAtTheEnd(_ *history, f *follower) {
	f.read = func(ctx context.Context, cursor string, changed func(id, version int64)) (string, error) {
		if cursor == "" {
			changed = ignoreChange
		}
		return f.follow(ctx, cursor, changed)
	}
}

// forgetChanges has the cache start afresh after each change, and not hear of it again.
func forgetChanges(h *history, f *follower) {
	joinAtTheEnd(h, f)
	read := f.read
	f.read = func(ctx context.Context, cursor string, changed func(id, version int64)) (string, error) {
		next, err := read(ctx, cursor, changed)
		if cursor != "" && next != cursor {
			next = ""
		}
		return next, err
	}
}

func ignoreGaps(_ *history, f *follower) {
	f.read = func(ctx context.Context, cursor string, changed func(id, version int64)) (string, error) {
		if next, err := f.follow(ctx, cursor, changed); next != "" || err != nil {
			return next, err
		}
		return f.follow(ctx, "", ignoreChange)
	}
}

func announceNothing(h *history, _ *follower) {
	h.instances[0].exec(`CREATE TRIGGER sabotage BEFORE UPDATE ON shelflife_counters WHEN NEW.name = 'replacement' BEGIN SELECT RAISE(IGNORE); END`)
}
