package cachesvc_test

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

type (
	row    = cachesvc.Row[string]
	answer = cachesvc.Answer[string]
)

// A shop is a real Redis, and a table in memory that a test can stall or break.
type shop struct {
	*testing.T
	url   string
	redis redis.UniversalClient // for the test's own use

	queries, running, mostRunning atomic.Int64
	// afterSelect runs once a query has read its rows, and may fail it.
	afterSelect atomic.Pointer[func(ctx context.Context, ids []int64) error]

	mu       sync.Mutex
	rows     map[int64]row
	creation []int64 // ids in the order they were created; the counter is its length
}

// newShop has the rows 1 to n, each "old" and at version 1.
func newShop(t *testing.T, n int64) *shop {
	t.Parallel()
	return shopOn(t, testserver.StartRedis(t).URL(), n)
}

func shopOn(t *testing.T, url string, n int64) *shop {
	s := &shop{T: t, url: url, redis: testserver.OpenRedis(t, url), rows: map[int64]row{}}
	for _, id := range upTo(n) {
		s.create(id, "old")
	}
	return s
}

func upTo(n int64) (ids []int64) {
	for id := range n {
		ids = append(ids, id+1)
	}
	return ids
}

func (s *shop) must(err error) {
	s.Helper()
	testserver.Must(s.T, err)
}

func (s *shop) eventually(what string, condition func() bool) {
	s.Helper()
	testserver.Eventually(s.T, what, condition)
}

// set edits a row, or inserts one as plain SQL would, without raising the counter.
func (s *shop) set(id int64, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows[id] = row{Value: value, Version: s.rows[id].Version + 1}
}

func (s *shop) setRow(id int64, r row) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows[id] = r
}

func (s *shop) create(id int64, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rows[id], s.creation = row{Value: value, Version: 1}, append(s.creation, id)
}

func (s *shop) load(ctx context.Context, ids []int64) (map[int64]row, error) {
	s.queries.Add(1)
	defer s.running.Add(-1)
	rows := map[int64]row{}
	s.mu.Lock()
	s.mostRunning.Store(max(s.mostRunning.Load(), s.running.Add(1)))
	for _, id := range ids {
		if r, ok := s.rows[id]; ok {
			rows[id] = r
		}
	}
	s.mu.Unlock()
	if after := s.afterSelect.Load(); after != nil {
		return rows, (*after)(ctx, ids)
	}
	return rows, nil
}

func (s *shop) onSelect(after func(ctx context.Context, ids []int64) error) {
	s.afterSelect.Store(&after)
}

// stallNextQuery holds one query after it has read its rows.
func (s *shop) stallNextQuery() *gate {
	g := newGate(s.T)
	s.onSelect(func(context.Context, []int64) error {
		g.stopFirst()
		return nil
	})
	return g
}

func (s *shop) Created(context.Context) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return int64(len(s.creation)), nil
}

func (s *shop) All(_ context.Context, add func(int64)) error {
	s.mu.Lock()
	rows := maps.Clone(s.rows)
	s.mu.Unlock()
	for id := range rows {
		add(id)
	}
	return nil
}

func (s *shop) Since(_ context.Context, created int64, add func(int64)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range s.creation[created:] {
		add(id)
	}
	return nil
}

func (s *shop) wantQueries(want int64) {
	s.Helper()
	if got := s.queries.Load(); got != want {
		s.Fatalf("the database ran %d queries, want %d", got, want)
	}
}

// age leaves an entry so long to live.
func (s *shop) age(key string, left time.Duration) {
	s.Helper()
	s.must(s.redis.PExpire(s.Context(), key, left).Err())
}

// setup is one instance's configuration. It starts with no local lag and no
// filter, and with time limits that a busy machine does not reach.
type setup struct {
	cachesvc.Lifetimes
	cachesvc.Limits
	source cachesvc.Source[int64, string]
	url    string
	hook   redis.Hook
	short  bool
}

// An instance is a cache, and the observer of it.
type instance struct {
	*cachesvc.Cache[int64, string]
	cachesvc.NopObserver
	shop      *shop
	lifetimes atomic.Pointer[cachesvc.Lifetimes]
	events    sync.Map // of *atomic.Int64
}

func (s *shop) start(changes ...func(*setup)) *instance {
	s.Helper()
	const patience = testserver.Patience
	config := setup{
		Lifetimes: cachesvc.Lifetimes{TTL: 10 * time.Minute, RefreshAhead: 0.1},
		Limits: cachesvc.Limits{
			LocalBytes: 1 << 20, Queries: 4, Lease: 3 * patience,
			RedisTimeout: patience, LeaseWait: patience, QueueWait: patience, QueryTimeout: patience,
		},
		source: cachesvc.Source[int64, string]{Load: s.load},
		url:    s.url,
	}
	for _, change := range changes {
		change(&config)
	}
	client := testserver.OpenRedis(s.T, config.url)
	if config.hook != nil {
		client.AddHook(config.hook)
	}
	in := &instance{shop: s}
	in.lifetimes.Store(&config.Lifetimes)
	var err error
	in.Cache, err = cachesvc.New(config.source, cachesvc.Options{
		Redis: client, Prefix: "item:", Limits: config.Limits, Observer: in, Logger: testserver.Logger(s.T),
		Lifetimes: func() cachesvc.Lifetimes { return *in.lifetimes.Load() }, ShortCopies: config.short,
	})
	s.must(err)
	s.Cleanup(in.Close)
	return in
}

func lag(d time.Duration) func(*setup) { return func(c *setup) { c.LocalLag = d } }

func (in *instance) counter(event cachesvc.Event) *atomic.Int64 {
	counter, _ := in.events.LoadOrStore(event, new(atomic.Int64))
	return counter.(*atomic.Int64)
}

func (in *instance) Happened(event cachesvc.Event) { in.counter(event).Add(1) }

func (in *instance) saw(event cachesvc.Event) int64 { return in.counter(event).Load() }

func (in *instance) get(id int64) answer {
	in.shop.Helper()
	got, err := in.Get(in.shop.Context(), id)
	in.shop.must(err)
	return got
}

// want reads an id. An empty value stands for "not found".
func (in *instance) want(id int64, value string, tier cachesvc.Tier) {
	in.shop.Helper()
	if got := in.get(id); got.Value != value || got.Found != (value != "") || got.Tier != tier {
		in.shop.Fatalf("id %d: got %+v, want %q from %v", id, got, value, tier)
	}
}

func (in *instance) look(id int64) cachesvc.Sighting {
	in.shop.Helper()
	sightings, err := in.Look(in.shop.Context(), []int64{id})
	in.shop.must(err)
	return sightings[0]
}

type outcome struct {
	answer
	err error
}

// getLater starts a read, and returns a function that waits for it.
func (in *instance) getLater(ctx context.Context, id int64) func() outcome {
	done := make(chan outcome, 1)
	go func() {
		got, err := in.Get(ctx, id)
		done <- outcome{got, err}
	}()
	return func() outcome { return <-done }
}

// A gate stops the first goroutine that comes to it, until it is opened.
type gate struct {
	reached, opened chan struct{}
	taken           atomic.Bool
	open            func()
}

func newGate(t *testing.T) *gate {
	g := &gate{reached: make(chan struct{}), opened: make(chan struct{})}
	g.open = sync.OnceFunc(func() { close(g.opened) })
	context.AfterFunc(t.Context(), g.open) // so that a failed test can close its caches
	return g
}

func (g *gate) stopFirst() {
	if !g.taken.Swap(true) {
		close(g.reached)
		<-g.opened
	}
}

// before stops the first round trip of a kind before it is sent.
func (g *gate) before(step cachetest.Step) func(*setup) {
	return func(c *setup) {
		c.hook = &cachetest.Hook{Around: func(s cachetest.Step, send func()) {
			if s == step {
				g.stopFirst()
			}
			send()
		}}
	}
}

// after stops the answer to the first round trip of a kind.
func (g *gate) after(step cachetest.Step) func(*setup) {
	return func(c *setup) {
		c.hook = &cachetest.Hook{Around: func(s cachetest.Step, send func()) {
			send()
			if s == step {
				g.stopFirst()
			}
		}}
	}
}

// waitingCtx reports when Get first waits on it, by which time it has joined a flight.
type waitingCtx struct {
	context.Context
	waiting func()
}

func (c waitingCtx) Done() <-chan struct{} {
	c.waiting()
	return c.Context.Done()
}

// join is getLater, but returns only when the read is waiting.
func (in *instance) join(id int64) func() outcome {
	waiting := make(chan struct{})
	wait := in.getLater(waitingCtx{in.shop.Context(), sync.OnceFunc(func() { close(waiting) })}, id)
	<-waiting
	return wait
}

// crowd calls read from n goroutines, over and over, until stop is called.
func crowd(t *testing.T, n int, read func()) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	for range n {
		readers.Go(func() {
			for ctx.Err() == nil {
				read()
				time.Sleep(time.Millisecond) // leaves the servers some of the machine
			}
		})
	}
	stop = func() {
		cancel()
		readers.Wait()
	}
	t.Cleanup(stop)
	return stop
}
