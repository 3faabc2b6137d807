package cachesvc_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
)

var errDown = errors.New("the database is down")

func staleFor(d time.Duration) func(*setup) {
	return func(c *setup) { c.StaleIfError, c.LocalLag = d, shortLag }
}

// fail takes the database away, and the entries with it.
func (s *shop) fail() {
	s.onSelect(func(context.Context, []int64) error { return errDown })
	s.flushAndWait()
}

func (in *instance) wantStale(id int64, value string) {
	in.shop.Helper()
	if got := in.get(id); !got.Stale || got.Value != value {
		in.shop.Fatalf("id %d: got %+v, want %q, stale", id, got, value)
	}
}

func (in *instance) wantError(id int64) {
	in.shop.Helper()
	if got, err := in.Get(in.shop.Context(), id); err == nil {
		in.shop.Fatalf("id %d: got %+v, want an error", id, got)
	}
}

func TestASpentCopyAnswersOnlyWhileTheDatabaseCannot(t *testing.T) {
	s := newShop(t, 2)
	a, off := s.start(staleFor(time.Hour)), s.start(staleFor(0))
	a.get(1)
	a.get(3)
	off.get(1)
	s.fail()

	began, queries := time.Now(), s.queries.Load()
	for range 100 {
		a.wantStale(1, "old")
	}
	if tries := s.queries.Load() - queries; tries > 1+int64(time.Since(began)/time.Second) || a.saw(cachesvc.EventStale) != 100 {
		t.Errorf("100 stale answers took %d queries, and %d were counted", tries, a.saw(cachesvc.EventStale))
	}
	if a.look(1).Cached {
		t.Error("the stale copy was stored")
	}
	a.wantError(2) // never read
	a.wantError(3) // never had a row
	off.wantError(1)

	s.set(1, "new")
	s.afterSelect.Store(nil)
	s.eventually("a fresh answer", func() bool { got := a.get(1); return !got.Stale && got.Value == "new" })
}

func TestStaleAnswersEndAtTheirLimit(t *testing.T) {
	s := newShop(t, 1)
	a := s.start(staleFor(time.Hour), func(c *setup) { c.TTL = time.Second })
	a.get(1)
	s.fail()
	time.Sleep(time.Second + shortLag)
	a.wantStale(1, "old")
	a.lifetimes.Store(&cachesvc.Lifetimes{TTL: time.Second, StaleIfError: shortLag})
	a.wantError(1)
}

func TestAVersionKnownToBeReplacedIsNeverStale(t *testing.T) {
	s := newShop(t, 5)
	_, err := s.start().GetMany(t.Context(), upTo(5))
	s.must(err)
	a, log := s.startFollowing(staleFor(time.Hour))

	a.get(1) // the change finds the copy
	log.edit(1, 2)
	log.edit(2, 2) // the copy is made of an old entry afterwards
	log.edit(3, 2) // the copy has the change before it is heard
	s.must(a.Refresh(t.Context(), []int64{3}))
	a.get(3)
	log.awaitReads(1)
	a.want(2, "old", cachesvc.TierRedis)
	a.get(4) // a refresh sees a version that is in no log
	s.set(4, "by SQL")
	s.must(a.Refresh(t.Context(), []int64{4}))
	a.get(5) // the row turns out to be unusable
	s.setRow(5, row{Err: errors.New("broken row")})
	log.stalled.Store(true)
	s.flushAndWait()
	a.wantError(5)

	s.fail()
	a.wantStale(3, "new")
	for _, id := range []int64{1, 2, 4, 5} {
		a.wantError(id)
	}
}

// A batch of the first release is logged late, and so may follow a later one.
func TestAChangeHeardOutOfOrderHidesNoLaterOne(t *testing.T) {
	s := newShop(t, 1)
	s.set(1, "second")
	s.start().get(1)
	a, log := s.startFollowing(staleFor(time.Hour))
	log.edit(1, 3)
	log.mu.Lock()
	log.changes = append(log.changes, [2]int64{1, 2})
	log.mu.Unlock()
	log.awaitReads(1)
	a.want(1, "second", cachesvc.TierRedis)
	log.stalled.Store(true)
	s.fail()
	a.wantError(1)
}

func TestShortCopiesStillHearOfChanges(t *testing.T) {
	s := newShop(t, 2)
	a, log := s.startFollowing(staleFor(time.Hour), func(c *setup) { c.short = true })
	a.get(1)
	a.get(2)
	log.edit(1, 2)
	log.awaitReads(1)
	s.fail()
	a.wantError(1)
	a.wantStale(2, "old")
}

func TestWhatRedisAnsweredForAListIsNotStale(t *testing.T) {
	const cached, timeout = 30, 300 * time.Millisecond
	s := newShop(t, cached+1)
	var slowLease atomic.Bool
	a := s.start(staleFor(time.Hour), func(c *setup) {
		c.RedisTimeout = timeout
		c.hook = &cachetest.Hook{Around: func(step cachetest.Step, send func()) {
			if step == cachetest.Acquire && slowLease.Load() {
				time.Sleep(timeout)
			}
			send()
		}}
	})
	_, err := s.start().GetMany(t.Context(), upTo(cached))
	s.must(err)
	_, err = a.GetMany(t.Context(), upTo(cached))
	s.must(err)
	s.onSelect(func(context.Context, []int64) error { return errDown })
	for !a.Status().DatabaseDown {
		a.wantError(cached + 1)
	}
	slowLease.Store(true)
	// On a busy machine Redis is now and then late, and a stale answer is right.
	s.eventually("fresh answers behind a miss that takes its time", func() bool {
		time.Sleep(shortLag)
		answers, _ := a.GetEach(t.Context(), append([]int64{cached + 1}, upTo(cached)...))
		return !slices.ContainsFunc(answers[1:], func(got answer) bool { return got.Stale || !got.Found })
	})
}

func TestAStalledDatabaseHoldsUpNoStaleAnswer(t *testing.T) {
	s := newShop(t, 2)
	a := s.start(staleFor(time.Hour), func(c *setup) { c.RedisTimeout = 500 * time.Millisecond })
	a.get(1)
	s.fail()
	for !a.Status().DatabaseDown {
		a.wantError(2)
	}
	// The breaker lets one query through, which now never ends.
	probe := s.stallNextQuery()
	s.eventually("a call to be answered while its query stalls", func() bool {
		a.wantStale(1, "old")
		return probe.taken.Load()
	})
}

func TestGetEachAnswersWhatItCan(t *testing.T) {
	s := newShop(t, 3)
	a := s.start()
	if answers, errs := a.GetEach(t.Context(), []int64{1, 4}); errs != nil || !answers[0].Found || answers[1].Found {
		t.Fatalf("got %+v and %v", answers, errs)
	}
	s.onSelect(func(context.Context, []int64) error { return errDown })
	answers, errs := a.GetEach(t.Context(), []int64{2, 1, 3, 4})
	if !errors.Is(errs[0], errDown) || errs[1] != nil || !errors.Is(errs[2], errDown) || errs[3] != nil || answers[1].Value != "old" {
		t.Fatalf("got %+v and %v", answers, errs)
	}
}

func TestReadChangesReturnsWithTheEditKnown(t *testing.T) {
	s := newShop(t, 1)
	a, log := s.startFollowing(staleFor(time.Hour))
	a.get(1)
	log.edit(1, 2)
	s.must(a.ReadChanges(t.Context()))
	log.stalled.Store(true)
	s.fail()
	a.wantError(1)
}
