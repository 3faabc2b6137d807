package cachesvc_test

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
)

const shortLag = 50 * time.Millisecond

// A changeLog lists the edits of a shop. A reader who joins gets them all.
type changeLog struct {
	shop    *shop
	reads   atomic.Int64 // that have begun
	stalled atomic.Bool
	gap     atomic.Bool // for the next read

	mu      sync.Mutex
	changes [][2]int64
}

// follow gives an instance the log, and a local lag that tests can wait out.
func (l *changeLog) follow(c *setup) { c.source.Changes, c.LocalLag = l.read, shortLag }

func (l *changeLog) read(_ context.Context, cursor string, changed func(id, version int64)) (string, error) {
	l.reads.Add(1)
	if l.stalled.Load() {
		return "", errors.New("stalled")
	}
	if l.gap.Swap(false) {
		return "", nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	from, _ := strconv.Atoi(cursor)
	for _, change := range l.changes[from:] {
		changed(change[0], change[1])
	}
	return strconv.Itoa(len(l.changes)), nil
}

// edit gives a row the value "new", and logs that.
func (l *changeLog) edit(id, version int64) {
	l.shop.setRow(id, row{Value: "new", Version: version})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changes = append(l.changes, [2]int64{id, version})
}

// awaitReads returns once n reads have begun and ended. The log must have one reader.
func (l *changeLog) awaitReads(n int64) {
	l.shop.Helper()
	before := l.reads.Load()
	l.shop.eventually("the log to be read", func() bool { return l.reads.Load() > before+n })
}

func (s *shop) startFollowing(changes ...func(*setup)) (*instance, *changeLog) {
	l := &changeLog{shop: s}
	in := s.start(append([]func(*setup){l.follow}, changes...)...)
	l.awaitReads(1)
	return in, l
}

// flushAndWait leaves an instance nothing to answer from but a copy that lasts.
func (s *shop) flushAndWait() {
	s.must(s.redis.FlushAll(s.Context()).Err())
	time.Sleep(shortLag)
}

// awaitLasting waits for a hit on a copy that is past its local lag. On a busy
// machine the log is now and then late, and the row is read again.
func (in *instance) awaitLasting(id int64, value string) {
	in.shop.Helper()
	in.shop.eventually("a copy that lasts", func() bool {
		in.get(id)
		time.Sleep(shortLag)
		got := in.get(id)
		return got.Tier == cachesvc.TierLocal && got.Value == value
	})
}

// awaitLastingFill is awaitLasting for a row that has just changed. Its entry is too
// close to the change for a copy of it to last, so each try reads the database.
func (in *instance) awaitLastingFill(id int64, value string) {
	in.shop.Helper()
	in.shop.eventually("a fill whose copy lasts", func() bool {
		in.get(id)
		in.shop.flushAndWait()
		got := in.get(id)
		return got.Tier == cachesvc.TierLocal && got.Value == value
	})
}

// wantShort reads a row, and wants its copy to end with the local lag.
func (in *instance) wantShort(id int64) {
	in.shop.Helper()
	time.Sleep(shortLag)
	in.get(id)
	time.Sleep(shortLag)
	in.shop.eventually("the log to be current", func() bool { return in.Status().CopiesLast })
	if got := in.get(id); got.Tier == cachesvc.TierLocal {
		in.shop.Fatalf("id %d: got %+v after the local lag", id, got)
	}
}

func TestACopyLastsUntilItsRowChanges(t *testing.T) {
	s := newShop(t, 2)
	a, log := s.startFollowing()
	a.awaitLasting(1, "old")
	a.awaitLasting(2, "old")

	log.edit(1, 2)
	s.flushAndWait()
	a.want(1, "new", cachesvc.TierDatabase)
	a.awaitLastingFill(1, "new")
	a.awaitLasting(2, "old")
}

func TestACopyThatLastsEndsBeforeItsEntrysLastPart(t *testing.T) {
	s := newShop(t, 1)
	s.start().get(1)
	s.set(1, "by SQL")
	a, _ := s.startFollowing()
	s.age(a.Key(1), time.Minute+time.Second) // the last tenth is a minute
	s.eventually("a refresh-ahead", func() bool { return a.get(1).Value == "by SQL" })
	if a.saw(cachesvc.EventRefreshAhead) == 0 || a.saw(cachesvc.EventFill) > 0 {
		t.Error("the copy carried its row past the refresh-ahead")
	}
}

func TestACopyOfAnOldEntryIsShort(t *testing.T) {
	t.Parallel()
	for name, version := range map[string]int64{"a later version": 2, "the same number, after a restore": 1} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, 1)
			s.start().get(1)
			a, log := s.startFollowing()
			log.edit(1, version)
			log.awaitReads(1)
			a.want(1, "old", cachesvc.TierRedis)
			a.wantShort(1)
		})
	}
}

func TestAnEntryFilledWellAfterTheChangeLasts(t *testing.T) {
	s := newShop(t, 1)
	shortLease := func(c *setup) {
		c.Lease, c.QueueWait, c.QueryTimeout = time.Second, 400*time.Millisecond, 500*time.Millisecond
	}
	a, log := s.startFollowing(shortLease)
	log.edit(1, 2)
	log.awaitReads(1)
	time.Sleep(1100 * time.Millisecond)
	s.start().get(1)
	a.awaitLasting(1, "new")
	s.wantQueries(1)
}

func TestARowReadAfterItsVersionWasLoweredLasts(t *testing.T) {
	s := newShop(t, 1)
	a, log := s.startFollowing()
	log.edit(1, 5)
	log.edit(1, 2)
	log.awaitReads(1)
	a.awaitLastingFill(1, "new")
}

func TestAChangeHeardDuringAReadShortensItsCopy(t *testing.T) {
	s := newShop(t, 1)
	a, log := s.startFollowing()
	query := s.stallNextQuery()
	wait := a.getLater(t.Context(), 1)
	<-query.reached
	log.edit(1, 1)
	log.awaitReads(1)
	query.open()
	wait()
	s.flushAndWait()
	a.want(1, "new", cachesvc.TierDatabase)
}

func TestCopiesAreShortWhileTheLogStalls(t *testing.T) {
	s := newShop(t, 2)
	a, log := s.startFollowing()
	a.awaitLasting(1, "old")
	log.stalled.Store(true)
	log.edit(1, 2)
	s.flushAndWait()
	a.want(1, "new", cachesvc.TierDatabase)
	if a.Status().CopiesLast {
		t.Error("the status says that copies last")
	}
	log.stalled.Store(false)
	a.awaitLasting(2, "old")
}

// The log that a reader joins need not name a row whose old entry has just gone.
func TestAReadSentBeforeTheLogWasJoinedIsShort(t *testing.T) {
	s := newShop(t, 1)
	s.start().get(1)
	log, slow := &changeLog{shop: s}, newGate(t)
	log.stalled.Store(true)
	a := s.start(log.follow, slow.after(cachetest.Read))
	wait := a.getLater(t.Context(), 1)
	<-slow.reached
	s.set(1, "new")
	s.flushAndWait()
	log.stalled.Store(false)
	log.awaitReads(1)
	slow.open()
	wait()
	a.want(1, "new", cachesvc.TierDatabase)
}

func TestAGapInTheLogEndsEveryCopy(t *testing.T) {
	s := newShop(t, 1)
	a, log := s.startFollowing()
	a.awaitLasting(1, "old")
	s.set(1, "restored")
	s.flushAndWait()
	log.gap.Store(true)
	log.awaitReads(2)
	a.want(1, "restored", cachesvc.TierDatabase)
	a.awaitLasting(1, "restored")
}

func TestEntriesOlderThanAForgottenChangeAreShort(t *testing.T) {
	s := newShop(t, 2)
	s.start().get(1)
	a, log := s.startFollowing()
	log.edit(1, 2)
	log.mu.Lock()
	for _, id := range upTo(2 * cachesvc.MaxChanges) {
		log.changes = append(log.changes, [2]int64{-id, 1})
	}
	log.mu.Unlock()
	log.awaitReads(1)
	a.wantShort(1)
	a.awaitLasting(2, "old")
}

func TestAnIDWithNoRowIsShort(t *testing.T) {
	a, _ := newShop(t, 0).startFollowing()
	a.wantShort(1)
}

func TestRefreshEndsThisInstancesCopy(t *testing.T) {
	s := newShop(t, 1)
	a, _ := s.startFollowing()
	a.awaitLasting(1, "old")
	s.set(1, "by SQL")
	s.must(a.Refresh(t.Context(), []int64{1}))
	time.Sleep(shortLag)
	a.want(1, "by SQL", cachesvc.TierRedis)
}
