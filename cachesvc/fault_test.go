package cachesvc_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestALateRedisIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	s, proxy := shopOn(t, server.URL(), 1), testserver.StartProxy(t, server.Addr)
	s.start().get(1) // a's own fill could time out with the lease taken, and that outlasts the test
	a := s.start(func(c *setup) { c.url, c.RedisTimeout = "redis://"+proxy.Addr, 25*time.Millisecond })

	// A busy machine may make any one try late, but never early.
	s.eventually("a fallback near the budget", func() bool {
		proxy.Delay(t, 0)
		s.eventually("a hit", func() bool { return a.get(1).Tier == cachesvc.TierRedis })
		proxy.Delay(t, 200*time.Millisecond)
		began := time.Now()
		a.want(1, "old", cachesvc.TierDatabase)
		took := time.Since(began)
		return took >= 25*time.Millisecond && took < 75*time.Millisecond
	})
}

func TestAFrozenRedisIsLeftAloneUntilItAnswers(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	s := shopOn(t, server.URL(), 1)
	s.start().get(1) // a's own fill could time out with the lease taken, and that outlasts the test
	const budget = 200 * time.Millisecond
	a := s.start(func(c *setup) { c.RedisTimeout = budget })
	server.Freeze()
	for !a.Status().RedisDown {
		a.want(1, "old", cachesvc.TierDatabase)
	}

	const reads = 200
	began := time.Now()
	for range reads {
		a.want(1, "old", cachesvc.TierDatabase)
	}
	if took := time.Since(began); took > reads*budget/2 {
		t.Errorf("%d reads took %v: each waited for Redis", reads, took)
	}
	if err := a.Refresh(t.Context(), []int64{1}); err == nil {
		t.Error("Refresh reported success")
	}

	server.Thaw()
	s.eventually("a hit", func() bool { return a.get(1).Tier == cachesvc.TierRedis })
}

func TestLookSaysThatRedisDidNotAnswer(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	a := shopOn(t, server.URL(), 0).start()
	server.Kill()
	sightings, err := a.Look(t.Context(), upTo(600))
	if err == nil || len(sightings) != 600 || sightings[0].Err == nil || sightings[599].Err == nil {
		t.Fatalf("got %d sightings and %v, want an error in each", len(sightings), err)
	}
}

func TestFillsGoOnWhenRedisForgetsTheScripts(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	s := shopOn(t, server.URL(), 200)
	a := s.start()
	a.get(1)
	server.Restart(t)

	// Enough ids for several calls of each script in one pipeline.
	_, err := a.GetMany(t.Context(), upTo(200))
	s.must(err)
	if stored := a.saw(cachesvc.EventStored); stored != 201 {
		t.Fatalf("%d entries were stored, want 201", stored)
	}
}

func TestARedisThatRefusesWritesStillServesItsEntries(t *testing.T) {
	s := newShop(t, 10)
	a := s.start()
	a.get(1)
	s.must(s.redis.ConfigSet(t.Context(), "maxmemory", "1").Err())
	for _, id := range upTo(10)[1:] {
		a.want(id, "old", cachesvc.TierDatabase)
		a.want(1, "old", cachesvc.TierRedis)
	}
}

func TestAFailingDatabaseIsSparedAndTriedAgain(t *testing.T) {
	s := newShop(t, 2)
	a := s.start(func(c *setup) { c.QueryTimeout = 10 * time.Millisecond })
	a.get(1)
	s.onSelect(func(ctx context.Context, _ []int64) error {
		<-ctx.Done()
		return ctx.Err()
	})
	for !a.Status().DatabaseDown {
		if _, err := a.Get(t.Context(), 2); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, want a time-out", err)
		}
	}
	s.eventually("a refusal", func() bool {
		_, err := a.Get(t.Context(), 2)
		return errors.Is(err, cachesvc.ErrRefused)
	})
	a.want(1, "old", cachesvc.TierRedis)

	s.afterSelect.Store(nil)
	s.eventually("recovery, though refusals never stop", func() bool {
		got, _ := a.Get(t.Context(), 2)
		return got.Found
	})
}

func TestRefusalsDoNotOpenTheBreaker(t *testing.T) {
	s := newShop(t, 2)
	a := s.start(func(c *setup) { c.Queries, c.QueueWait = 1, 100*time.Millisecond })
	query := s.stallNextQuery()
	running := a.getLater(t.Context(), 1)
	<-query.reached
	for range 7 {
		if _, err := a.Get(t.Context(), 2); !errors.Is(err, cachesvc.ErrRefused) {
			t.Fatalf("got %v, want a refusal", err)
		}
	}
	if status := a.Status(); status.DatabaseDown || status.Queued != 0 || a.look(2).Lease != 0 {
		t.Errorf("refusals left %+v and %+v", status, a.look(2))
	}
	query.open()
	s.must(running().err)
}

func TestAFlushUnderLoadWithASlowDatabaseHealsItself(t *testing.T) {
	const rows = 400
	s := newShop(t, rows)
	a := s.start(func(c *setup) {
		c.Limits = cachesvc.DefaultLimits()
		c.Queries, c.RedisTimeout = 2, testserver.Patience
	})
	s.eventually("a warm cache", func() bool {
		_, err := a.GetMany(t.Context(), upTo(rows))
		return err == nil
	})
	// The first queries last until a read is refused, which chance alone does not ensure.
	overloaded, refuse := context.WithCancel(t.Context())
	defer refuse()
	s.onSelect(func(context.Context, []int64) error {
		<-overloaded.Done()
		time.Sleep(400 * time.Millisecond)
		return nil
	})
	read := func() {
		ids := make([]int64, 10)
		for i := range ids {
			ids[i] = 1 + rand.N[int64](rows)
		}
		if _, err := a.GetMany(context.Background(), ids); errors.Is(err, cachesvc.ErrRefused) {
			refuse()
		} else if err != nil {
			t.Error(err)
		}
	}
	crowd(t, 30, read)

	s.must(s.redis.FlushAll(t.Context()).Err())
	var latecomers sync.WaitGroup
	s.eventually("a refusal", func() bool {
		latecomers.Go(read)
		return overloaded.Err() != nil
	})
	latecomers.Wait()
	s.eventually("every entry to be back", func() bool {
		return len(s.redis.Keys(t.Context(), "item:*").Val()) == rows
	})
	if s.mostRunning.Load() > 2 || a.Status().DatabaseDown {
		t.Errorf("%d queries at once, %+v", s.mostRunning.Load(), a.Status())
	}
}
