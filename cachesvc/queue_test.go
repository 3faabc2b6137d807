package cachesvc_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const (
	redisTimeout = 256 * time.Millisecond
	linger       = redisTimeout / cachesvc.MaxPipelines
)

// lateRedis is a cache whose Redis has every entry, and takes a set time to say
// so. It runs on synctest's clock, where a wait is exact and work takes no time.
type lateRedis struct {
	cachetest.Hook
	*cachesvc.Cache[int64, string]
	t     *testing.T
	delay time.Duration

	mu                     sync.Mutex
	sizes                  []int // of the pipelines, as sent
	inFlight, mostInFlight int
	cutOff                 atomic.Bool
}

func withLateRedis(t *testing.T, delay time.Duration, test func(*testing.T, *lateRedis)) {
	t.Parallel()
	client := redis.NewClient(&redis.Options{Addr: testserver.FreeAddr(t), ContextTimeoutEnabled: true})
	defer client.Close()
	synctest.Test(t, func(t *testing.T) {
		r := &lateRedis{t: t, delay: delay}
		client.AddHook(r)
		limits := cachesvc.DefaultLimits()
		limits.LocalBytes, limits.RedisTimeout = 0, redisTimeout
		var err error
		r.Cache, err = cachesvc.New(cachesvc.Source[int64, string]{
			Load: func(context.Context, []int64) (map[int64]row, error) { return nil, nil },
		}, cachesvc.Options{Redis: client, Prefix: "item:", Limits: limits, Logger: testserver.Logger(t)})
		testserver.Must(t, err)
		defer r.Close()
		test(t, r)
	})
}

func (r *lateRedis) ProcessPipelineHook(redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		r.mu.Lock()
		r.sizes, r.inFlight = append(r.sizes, len(cmds)/2), r.inFlight+1
		r.mostInFlight = max(r.mostInFlight, r.inFlight)
		r.mu.Unlock()
		time.Sleep(r.delay)
		r.mu.Lock()
		r.inFlight--
		r.mu.Unlock()

		if ctx.Err() != nil {
			r.cutOff.Store(true)
		}
		for pair := range slices.Chunk(cmds, 2) {
			pair[0].(*redis.DurationCmd).SetVal(time.Minute)
			pair[1].(*redis.StringCmd).SetVal(string(r.EntryFor(pair[1].Args()[1].(string), "cached")))
		}
		return nil
	}
}

type timedRead struct {
	tier cachesvc.Tier
	took time.Duration
}

// readEvery starts a read of a new id at each step, n times, and waits for them all.
func (r *lateRedis) readEvery(step time.Duration, n int) []timedRead {
	reads := make([]timedRead, n)
	var callers sync.WaitGroup
	for i := range reads {
		callers.Go(func() {
			began := time.Now()
			got, err := r.Get(r.t.Context(), int64(i))
			if err != nil {
				r.t.Error(err)
			}
			reads[i] = timedRead{got.Tier, time.Since(began)}
		})
		time.Sleep(step)
	}
	callers.Wait()
	return reads
}

func wantAll(t *testing.T, reads []timedRead, tier cachesvc.Tier, within time.Duration) {
	t.Helper()
	for i, read := range reads {
		if read.tier != tier || read.took > within {
			t.Fatalf("read %d came from %v after %v, want %v within %v", i, read.tier, read.took, tier, within)
		}
	}
}

func TestAQuickRedisHasOnePipelineAtATime(t *testing.T) {
	withLateRedis(t, time.Millisecond, func(t *testing.T, r *lateRedis) {
		reads := r.readEvery(30*time.Microsecond, 300)
		wantAll(t, reads[:1], cachesvc.TierRedis, r.delay)
		wantAll(t, reads, cachesvc.TierRedis, 2*r.delay)
		if r.mostInFlight != 1 || len(r.sizes) > 11 {
			t.Errorf("sent pipelines of %v, up to %d at once", r.sizes, r.mostInFlight)
		}
	})
}

func TestAReadDoesNotWaitOutASlowPipeline(t *testing.T) {
	withLateRedis(t, 150*time.Millisecond, func(t *testing.T, r *lateRedis) {
		wantAll(t, r.readEvery(time.Millisecond, 400), cachesvc.TierRedis, r.delay+linger)
		if most := 2 + int(400*time.Millisecond/linger); len(r.sizes) > most {
			t.Errorf("sent pipelines of %v, want at most %d", r.sizes, most)
		}
	})
}

func TestFullPipelinesLeaveAtOnce(t *testing.T) {
	withLateRedis(t, 20*time.Millisecond, func(t *testing.T, r *lateRedis) {
		began := time.Now()
		_, err := r.GetMany(t.Context(), upTo(3*cachesvc.MaxGroup))
		if took := time.Since(began); err != nil || took != r.delay || r.mostInFlight != 3 {
			t.Errorf("took %v, with up to %d pipelines at once: %v", took, r.mostInFlight, err)
		}
	})
}

func TestTheWaitForAPipelineIsBounded(t *testing.T) {
	withLateRedis(t, 200*time.Millisecond, func(t *testing.T, r *lateRedis) {
		// Two waves leave within the time limit, and a third would not.
		const sent = 2 * cachesvc.MaxPipelines * cachesvc.MaxGroup
		began := time.Now()
		answers, err := r.GetMany(t.Context(), upTo(sent+300))
		testserver.Must(t, err)
		if took := time.Since(began); took != 2*r.delay || r.mostInFlight != cachesvc.MaxPipelines {
			t.Errorf("took %v, with up to %d pipelines at once", took, r.mostInFlight)
		}
		for i, got := range answers {
			if (got.Tier == cachesvc.TierRedis) != (i < sent) {
				t.Fatalf("answer %d came from %v", i, got.Tier)
			}
		}
		if r.Status().RedisDown {
			t.Error("a Redis that answers in time is taken for down")
		}
	})
}

func TestReadsBehindALatePipelineDoNotWaitTwice(t *testing.T) {
	withLateRedis(t, 400*time.Millisecond, func(t *testing.T, r *lateRedis) {
		reads := r.readEvery(time.Millisecond, 700)
		wantAll(t, reads, cachesvc.TierDatabase, redisTimeout+linger)
		wantAll(t, reads[600:], cachesvc.TierDatabase, 0) // the breaker is open
		if r.cutOff.Load() {
			t.Error("a late pipeline lost its connection")
		}
	})
}

func TestARedisTooSlowToConnectToInTimeIsStillReached(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	s, proxy := shopOn(t, server.URL(), 1), testserver.StartProxy(t, server.Addr)
	s.start().get(1)
	proxy.Delay(t, 150*time.Millisecond) // a connection's first read is its third round trip
	a := s.start(func(c *setup) { c.url, c.RedisTimeout = "redis://"+proxy.Addr, 400*time.Millisecond })

	a.want(1, "old", cachesvc.TierDatabase)
	s.eventually("a hit", func() bool { return a.get(1).Tier == cachesvc.TierRedis })
}

func TestAFrozenNodeHoldsUpOnlyItsOwnKeys(t *testing.T) {
	t.Parallel()
	cluster := testserver.StartCluster(t, "cluster-node-timeout 600000") // so that the node keeps its slots
	s := shopOn(t, cluster.URL(), 60)
	node := cluster.Nodes[2]
	// With an hour to wait, only a queue of their own gets the others' keys sent.
	patient, hasty := s.start(func(c *setup) { c.RedisTimeout = time.Hour }), s.start(func(c *setup) { c.RedisTimeout = 300 * time.Millisecond })
	var own, others []int64
	for _, id := range upTo(60) {
		if cluster.Owner(t, patient.Key(id)) == node {
			own = append(own, id)
		} else {
			others = append(others, id)
		}
	}
	_, err := patient.GetMany(t.Context(), upTo(30))
	s.must(err)
	s.eventually("a hit", func() bool { return hasty.get(1).Tier == cachesvc.TierRedis })
	node.Freeze()
	defer node.Thaw()

	// Some of the others are hits, and some are filled.
	waiting := make(chan struct{})
	go func() {
		_, _ = patient.GetMany(waitingCtx{t.Context(), sync.OnceFunc(func() { close(waiting) })}, upTo(60))
	}()
	<-waiting
	_, err = patient.GetMany(t.Context(), others)
	s.must(err)
	if failed := patient.saw(cachesvc.EventRedisError); failed > 0 {
		t.Errorf("the others' keys waited until %d had failed", failed)
	}

	for !hasty.Status().RedisDown {
		hasty.want(own[0], "old", cachesvc.TierDatabase)
	}
	s.eventually("a hit while the frozen node is spared", func() bool {
		return hasty.get(others[0]).Tier == cachesvc.TierRedis && hasty.Status().RedisDown
	})
	node.Thaw()
	s.eventually("the node to be used again", func() bool { return hasty.get(own[0]).Tier == cachesvc.TierRedis && !hasty.Status().RedisDown })
}

func TestAListThatJoinsLateIsReadAgainInOneTrip(t *testing.T) {
	s, ids := newShop(t, 20), upTo(20)
	_, err := s.start().GetMany(t.Context(), ids)
	s.must(err)
	var reads atomic.Int64
	first := newGate(t)
	a := s.start(func(c *setup) {
		c.hook = &cachetest.Hook{Around: func(_ cachetest.Step, send func()) {
			reads.Add(1)
			send()
			first.stopFirst()
		}}
	})
	var early sync.WaitGroup
	defer early.Wait()
	early.Go(func() { _, _ = a.GetMany(t.Context(), ids) })
	<-first.reached

	answers, err := a.GetMany(waitingCtx{t.Context(), first.open}, ids)
	s.must(err)
	if !answers[19].Found || reads.Load() != 2 {
		t.Errorf("two lists took %d round trips, and the last answer is %+v", reads.Load(), answers[19])
	}
}
