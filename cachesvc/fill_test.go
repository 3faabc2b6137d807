package cachesvc_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
)

func shortLease(c *setup) {
	c.Lease, c.QueueWait, c.QueryTimeout = time.Second, 800*time.Millisecond, 100*time.Millisecond
}

// This is the race drawn in fill.go. It is also run without the fence, to show
// that the fence is what decides it.
func TestStalledFillIsFenced(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		rows        int64
		removeFence bool
		stands      string
	}{
		"an old row":                 {rows: 1, stands: "new"},
		"a slow not found":           {rows: 0, stands: "new"},
		"an old row, with no fence":  {rows: 1, removeFence: true, stands: "old"},
		"a not found, with no fence": {rows: 0, removeFence: true, stands: ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, test.rows)
			write := newGate(t)
			a := s.start(shortLease, write.before(cachetest.Store), func(c *setup) { c.hook.(*cachetest.Hook).RemoveFence = test.removeFence })
			b := s.start()

			stalled := a.getLater(t.Context(), 1)
			<-write.reached
			s.set(1, "new")
			b.want(1, "new", cachesvc.TierDatabase) // once A's lease has run out
			write.open()
			s.must(stalled().err)

			b.want(1, test.stands, cachesvc.TierRedis)
			if fenced := a.saw(cachesvc.EventFenced) == 1; fenced == test.removeFence {
				t.Errorf("fenced: %v", fenced)
			}
		})
	}
}

func TestAFillWhoseLeaseWasFlushedStoresNothing(t *testing.T) {
	s := newShop(t, 1)
	a, query := s.start(), s.stallNextQuery()
	wait := a.getLater(t.Context(), 1)
	<-query.reached
	s.must(s.redis.FlushAll(t.Context()).Err())
	query.open()

	if got := wait(); got.Value != "old" || !got.Expires.IsZero() || a.look(1).Cached {
		t.Fatalf("got %+v, and Redis holds %+v", got, a.look(1))
	}
}

func TestFirstReaderHangingUpFailsNoOther(t *testing.T) {
	s := newShop(t, 1)
	a, query := s.start(), s.stallNextQuery()
	ctx, hangUp := context.WithCancel(t.Context())
	first := a.getLater(ctx, 1)
	<-query.reached
	var others []func() outcome
	for range 99 {
		others = append(others, a.join(1))
	}

	hangUp()
	if err := first().err; !errors.Is(err, context.Canceled) {
		t.Fatalf("the first reader got %v", err)
	}
	query.open()
	for _, wait := range others {
		if got := wait(); got.err != nil || got.Value != "old" {
			t.Fatalf("another reader got %+v", got)
		}
	}
	s.wantQueries(1)
}

func TestAMissJustBeforeAFillEndsCausesNoSecondQuery(t *testing.T) {
	s := newShop(t, 1)
	acquire := newGate(t)
	late := s.start(acquire.before(cachetest.Acquire)).getLater(t.Context(), 1)
	<-acquire.reached
	s.start().want(1, "old", cachesvc.TierDatabase)
	acquire.open()

	if got := late(); got.Value != "old" || got.Tier != cachesvc.TierRedis {
		t.Fatalf("got %+v", got)
	}
	s.wantQueries(1)
}

func TestRacingReadersCauseOneQueryForEachExpiry(t *testing.T) {
	s := newShop(t, 1)
	noRefresh := func(c *setup) { c.RefreshAhead = 0 }
	var stops []func()
	for range 3 {
		in := s.start(noRefresh)
		stops = append(stops, crowd(t, 8, func() {
			if got, err := in.Get(context.Background(), 1); err != nil || got.Value != "old" {
				t.Errorf("got %+v, %v", got, err)
			}
		}))
	}
	const expiries = 20
	watcher := s.start()
	for filled := int64(1); filled <= expiries+1; filled++ {
		s.eventually("a fill", func() bool { return s.queries.Load() >= filled && watcher.look(1).Cached })
		if filled <= expiries {
			s.age(watcher.Key(1), time.Millisecond)
		}
	}
	for _, stop := range stops {
		stop()
	}
	s.wantQueries(expiries + 1)
}

func TestAFailedFillFreesItsLease(t *testing.T) {
	s := newShop(t, 1)
	a, down := s.start(), errors.New("down")
	s.onSelect(func(context.Context, []int64) error { return down })
	if _, err := a.Get(t.Context(), 1); !errors.Is(err, down) {
		t.Fatalf("got %v", err)
	}
	if seen := a.look(1); seen.Lease != 0 || seen.Cached {
		t.Fatalf("the failed fill left %+v", seen)
	}
}

func TestAReaderWhoWaitsTooLongAsksTheDatabaseAndStoresNothing(t *testing.T) {
	s := newShop(t, 1)
	a, query := s.start(), s.stallNextQuery()
	holder := a.getLater(t.Context(), 1)
	<-query.reached

	b := s.start(func(c *setup) { c.LeaseWait = 20 * time.Millisecond })
	b.want(1, "old", cachesvc.TierDatabase)
	if seen := b.look(1); seen.Cached || b.saw(cachesvc.EventBypass) != 1 {
		t.Errorf("Redis holds %+v after %d bypasses", seen, b.saw(cachesvc.EventBypass))
	}
	query.open()
	s.must(holder().err)
}

func TestALeaseThatNoFillCouldHaveTakenBlocksNone(t *testing.T) {
	s := newShop(t, 3)
	a, ctx := s.start(), t.Context()
	s.must(s.redis.Set(ctx, "lock:{item:1:v1}", "for ever", 0).Err())
	s.must(s.redis.Set(ctx, "lock:{item:2:v1}", "for a day", 24*time.Hour).Err())
	s.must(s.redis.LPush(ctx, "lock:{item:3:v1}", "a list").Err())
	_, err := a.GetMany(ctx, upTo(3))
	s.must(err)
	if stored := a.saw(cachesvc.EventStored); stored != 3 {
		t.Fatalf("%d of 3 entries were stored", stored)
	}
}

func TestAFillKeepsTheTTLItHadBeforeItsLease(t *testing.T) {
	s := newShop(t, 1)
	a, query := s.start(), s.stallNextQuery()
	wait := a.getLater(t.Context(), 1)
	<-query.reached
	a.lifetimes.Store(&cachesvc.Lifetimes{TTL: time.Hour})
	query.open()
	s.must(wait().err)

	if seen := a.look(1); !seen.Cached || seen.TTL > 10*time.Minute {
		t.Fatalf("saw %+v, want the TTL of 10 minutes", seen)
	}
}

func TestQueriesAreLimitedMergedAndServeFillsFirst(t *testing.T) {
	s := newShop(t, 700)
	a := s.start(func(c *setup) { c.Queries, c.LeaseWait = 1, 0 })
	var mu sync.Mutex
	var queries [][]int64
	first := newGate(t)
	s.onSelect(func(_ context.Context, ids []int64) error {
		first.stopFirst()
		mu.Lock()
		defer mu.Unlock()
		queries = append(queries, ids)
		return nil
	})
	var readers sync.WaitGroup
	queue := func(ids []int64) {
		before := a.Status().Queued
		readers.Go(func() {
			if _, err := a.GetMany(t.Context(), ids); err != nil {
				t.Error(err)
			}
		})
		s.eventually("the ids to queue", func() bool { return a.Status().Queued == before+len(ids) })
	}

	running := a.getLater(t.Context(), 700)
	<-first.reached
	ids := upTo(400)
	for _, id := range ids[:200] {
		s.must(s.redis.Set(t.Context(), "lock:{"+a.Key(id)+"}", "another's", time.Minute).Err())
	}
	queue(ids[:200]) // bypasses
	queue(ids[200:300])
	queue(ids[300:])
	first.open()
	readers.Wait()
	s.must(running().err)

	if len(queries) != 3 || len(queries[1]) != 200 || queries[1][0] != 201 || s.mostRunning.Load() != 1 {
		t.Fatalf("%d ran at once, of these queries: %v", s.mostRunning.Load(), queries)
	}
}
