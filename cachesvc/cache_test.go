package cachesvc_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestEachTierAnswersInTurn(t *testing.T) {
	s := newShop(t, 1)
	a, b := s.start(lag(time.Minute)), s.start(lag(time.Minute))

	a.want(1, "old", cachesvc.TierDatabase)
	a.want(1, "old", cachesvc.TierLocal)
	b.want(1, "old", cachesvc.TierRedis)
	b.want(1, "old", cachesvc.TierLocal)
	s.start(lag(time.Minute), func(c *setup) { c.LocalBytes = 0 }).want(1, "old", cachesvc.TierRedis)
	s.wantQueries(1)
	if left := time.Until(b.get(1).Expires); left < 9*time.Minute || left > 10*time.Minute {
		t.Errorf("the answer expires in %v, want nearly the TTL", left)
	}
}

func TestNotFoundIsCachedWithItsVersion(t *testing.T) {
	s := newShop(t, 0)
	s.setRow(2, row{Value: "secret", Version: 7, Withdrawn: true})
	a := s.start()
	for id, version := range map[int64]int64{1: 0, 2: 7} {
		a.want(id, "", cachesvc.TierDatabase)
		a.want(id, "", cachesvc.TierRedis)
		if seen := a.look(id); !seen.Cached || seen.Found || seen.Version != version || seen.TTL > 5*time.Minute {
			t.Errorf("id %d: saw %+v, want a short-lived \"not found\" of version %d", id, seen, version)
		}
	}
	if entry := s.redis.Get(t.Context(), a.Key(2)).Val(); strings.Contains(entry, "secret") {
		t.Errorf("a withdrawn row's value is stored: %q", entry)
	}
}

func TestTTLsCoverTheirRangeAndNoMore(t *testing.T) {
	s := newShop(t, 200)
	a := s.start(func(c *setup) { c.TTL, c.Jitter = 600*time.Second, 100*time.Second })
	began := time.Now()
	_, err := a.GetMany(t.Context(), upTo(400))
	s.must(err)
	sightings, err := a.Look(t.Context(), upTo(400))
	s.must(err)
	spent := time.Since(began) + time.Millisecond

	for half, want := range [][2]time.Duration{{500 * time.Second, 700 * time.Second}, {200 * time.Second, 300 * time.Second}} {
		var ttls []time.Duration
		for _, seen := range sightings[half*200:][:200] {
			ttls = append(ttls, seen.TTL)
		}
		least, most := slices.Min(ttls), slices.Max(ttls)
		if least < want[0]-spent || most > want[1] || most-least < (want[1]-want[0])*3/4 {
			t.Errorf("TTLs run from %v to %v, want them spread from %v to %v", least, most, want[0], want[1])
		}
	}
}

func TestManyIDsShareRoundTripsAndAQuery(t *testing.T) {
	s := newShop(t, 99)
	trips := map[cachetest.Step]int{}
	a := s.start(func(c *setup) {
		c.hook = &cachetest.Hook{Around: func(step cachetest.Step, send func()) { trips[step]++; send() }}
	})
	ids := append(upTo(100), 7)
	slices.Reverse(ids)
	answers, err := a.GetMany(t.Context(), ids)
	s.must(err)

	for i, got := range answers {
		if got.Found != (ids[i] != 100) {
			t.Errorf("place %d, id %d: got %+v", i, ids[i], got)
		}
	}
	s.wantQueries(1)
	if trips[cachetest.Read] != 1 || trips[cachetest.Acquire] != 1 || trips[cachetest.Store] != 1 {
		t.Errorf("round trips: %v, want one of each", trips)
	}
}

func TestARowThatFailsSparesItsGroup(t *testing.T) {
	s := newShop(t, 2)
	broken := errors.New("broken row")
	s.setRow(1, row{Err: broken})
	a := s.start()

	if _, err := a.GetMany(t.Context(), []int64{2, 1}); !errors.Is(err, broken) {
		t.Fatalf("got %v, want the row's error and never \"not found\"", err)
	}
	a.want(2, "old", cachesvc.TierRedis)
	if seen := a.look(1); seen != (cachesvc.Sighting{}) {
		t.Errorf("the failed row left %+v, want no entry and a free lease", seen)
	}
}

func TestAPanicInLoadIsAnError(t *testing.T) {
	s := newShop(t, 1)
	s.onSelect(func(context.Context, []int64) error { panic("oops") })
	if _, err := s.start().Get(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Fatalf("got %v, want the panic's cause", err)
	}
}

func TestLocalCopiesStayWithinTheirBytes(t *testing.T) {
	s := newShop(t, 0)
	for _, id := range upTo(200) {
		s.set(id, strings.Repeat("x", 1000))
	}
	const limit = 50_000
	a := s.start(lag(time.Minute), func(c *setup) { c.LocalBytes = limit })
	_, err := a.GetMany(t.Context(), upTo(200))
	s.must(err)
	s.eventually("the local copies to fit", func() bool {
		held := a.Status().LocalBytes
		return held > limit/2 && held <= limit
	})
}

func TestSpentCopiesGiveTheirRoomToOthers(t *testing.T) {
	s := newShop(t, 201)
	a := s.start(lag(100*time.Millisecond), func(c *setup) { c.LocalBytes = 4000 })
	_, err := a.GetMany(t.Context(), upTo(200))
	s.must(err)
	s.eventually("the spent copies to go", func() bool { return a.Status().LocalBytes == 0 })

	a.lifetimes.Store(&cachesvc.Lifetimes{TTL: time.Hour, LocalLag: time.Minute})
	a.want(201, "old", cachesvc.TierDatabase)
	a.want(201, "old", cachesvc.TierLocal)
}

func TestSETEXIsTheOnlyWrite(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, "user cache on >secret ~item:* ~lock:{item:*} -@all +get +pttl +setex +eval +evalsha +scan +client|setname")
	s := shopOn(t, server.URL(), 2)
	a := s.start(func(c *setup) { c.url = testserver.AsUser(t, s.url, "cache", "secret") })
	s.must(s.redis.LPush(t.Context(), a.Key(2), "a list").Err())
	s.setRow(3, row{Err: errors.New("broken row")})

	_, _ = a.GetMany(t.Context(), []int64{1, 2, 4, 3})
	s.must(a.Refresh(t.Context(), []int64{1}))
	_, err := a.Inspect(t.Context(), upTo(4))
	s.must(err)
	_, _, err = a.Scan(t.Context(), "", 10)
	s.must(err)

	refused, err := s.redis.ACLLog(t.Context(), 10).Result()
	s.must(err)
	if len(refused) > 0 || a.saw(cachesvc.EventStored) != 4 {
		t.Fatalf("Redis refused %v, and %d of 4 entries were stored", refused, a.saw(cachesvc.EventStored))
	}
}

func TestCloseFinishesFillsAndLeavesNothingRunning(t *testing.T) {
	s := shopOn(t, testserver.StartRedis(t).URL(), 1)
	a := s.start(s.withFilter, func(c *setup) { c.LocalBytes = 0 })
	query := s.stallNextQuery()
	wait := a.getLater(t.Context(), 1)
	<-query.reached
	go query.open()
	a.Close()

	if got := wait(); got.err != nil || !a.look(1).Cached {
		t.Errorf("the fill under way ended with %+v, and left %+v", got, a.look(1))
	}
	if _, err := a.Get(t.Context(), 1); !errors.Is(err, cachesvc.ErrClosed) {
		t.Errorf("Get after Close: %v", err)
	}
	if err := a.Refresh(t.Context(), []int64{1}); !errors.Is(err, cachesvc.ErrClosed) {
		t.Errorf("Refresh after Close: %v", err)
	}
	// Other goroutines belong to the servers, their clients and the paused tests.
	if left := goleak.Find(); left != nil && strings.Contains(left.Error(), "shelflife/cachesvc.") {
		t.Error(left)
	}
}

func TestHitsInMemoryAllocateNothing(t *testing.T) {
	s := shopOn(t, testserver.StartRedis(t).URL(), 1)
	a := s.start(s.withFilter, lag(time.Minute))
	a.awaitFilter()
	a.get(1)
	unknown := a.refusedID()
	ctx := t.Context()
	if n := testing.AllocsPerRun(1000, func() { _, _ = a.Get(ctx, 1); _, _ = a.Get(ctx, unknown) }); n != 0 {
		t.Errorf("a local hit and a refusal by the filter allocate %v times", n)
	}
}
