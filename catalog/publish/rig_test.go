package publish_test

import (
	"context"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const lag = 200 * time.Millisecond

// rig describes an instance, with its real parts and nothing of HTTP.
type rig struct {
	db    *database.DB
	redis *testserver.Redis
	ttl   time.Duration
	// These may be left zero.
	limits     cachesvc.Limits
	hook       *cachetest.Hook
	aroundLoad func(load func())
	format     string
	source     func(*detail.Source)
	sabotage   func(*publish.Config)
}

// onlyOrigin is a database server that knows of no other, and is being upgraded.
type onlyOrigin uint32

func (o onlyOrigin) Own() uint32 { return uint32(o) }
func (o onlyOrigin) Accepts(origin uint32, _ time.Duration) bool {
	return origin == uint32(o) || origin == 0
}

// asClone makes a source a copy of the database in which everything costs 0.01.
func (r rig) asClone(source *detail.Source) {
	source.Origins = onlyOrigin(2)
	source.Load = func(ctx context.Context, ids []int64) (map[int64]detail.Row, error) {
		listings, err := catalog.NewStore(r.db).ByIDs(ctx, ids)
		rows := map[int64]detail.Row{}
		for id, listing := range listings {
			listing.Price, listing.Offers = 1, nil
			listing.Version++
			listing.UpdatedAt = listing.UpdatedAt.Add(time.Millisecond)
			row := detail.Row{Version: listing.Version}
			row.Value, row.Err = detail.Render(listing)
			rows[id] = row
		}
		return rows, err
	}
}

// newRig seeds products 1 to count, and starts a Redis.
func newRig(t testing.TB, db *database.DB, count int, ttl time.Duration) rig {
	t.Helper()
	testserver.Must(t, catalog.NewStore(db).Seed(t.Context(), count, nil))
	// Patient limits, so that a loaded machine does not pass for a fault.
	limits := cachesvc.DefaultLimits()
	limits.RedisTimeout = 10 * time.Second
	return rig{db: db, redis: testserver.StartRedis(t), ttl: ttl, limits: limits, format: detail.Format}
}

type instance struct {
	*publish.Publisher
	t        testing.TB
	db       *database.DB
	settings *settings.Store
	cache    *detail.Cache
	batches  *batch.Store

	mu   sync.Mutex
	late []publish.Lateness
}

// start returns an instance whose Publisher is not running yet.
func (r rig) start(t testing.TB) *instance {
	t.Helper()
	log := testserver.Logger(t)
	flags := settings.Defaults()
	flags.Lifetimes = settings.Lifetimes{TTL: r.ttl, LocalLag: lag}
	in := &instance{t: t, db: r.db}
	var err error
	in.settings, err = settings.Open(t.Context(), r.db, flags, settings.Cache{Format: r.format, CheckLifetimes: detail.Settings().CheckLifetimes}, log)
	testserver.Must(t, err)
	in.background(in.settings.Run)

	source, err := detail.NewSource(t.Context(), r.db)
	testserver.Must(t, err)
	if source.Origins = onlyOrigin(1); r.source != nil {
		r.source(&source)
	}
	if load := source.Load; r.aroundLoad != nil {
		source.Load = func(ctx context.Context, ids []int64) (rows map[int64]detail.Row, err error) {
			r.aroundLoad(func() { rows, err = load(ctx, ids) })
			return rows, err
		}
	}
	source.Format = r.format
	client := testserver.OpenRedis(t, r.redis.URL())
	if r.hook != nil {
		client.AddHook(r.hook)
	}
	in.cache, err = cachesvc.New(source, cachesvc.Options{
		Redis: client, Prefix: "product:detail:", Limits: r.limits, Logger: log,
		Lifetimes: func() cachesvc.Lifetimes { return detail.Lifetimes(in.settings.Lifetimes()) },
	})
	testserver.Must(t, err)
	t.Cleanup(in.cache.Close)

	in.batches = batch.NewStore(r.db, in.settings.Current, log)
	config := publish.Config{
		DB: r.db, Batches: in.batches, Cache: in.cache, Inspect: in.cache.Inspect, Settings: in.settings, Log: log,
		OnLate: func(late publish.Lateness) {
			in.mu.Lock()
			defer in.mu.Unlock()
			in.late = append(in.late, late)
		},
	}
	if r.sabotage != nil {
		r.sabotage(&config)
	}
	in.Publisher = publish.New(config)
	in.SetRoundEvery(50 * time.Millisecond)
	in.SetStepTimeout(testserver.Patience)
	in.batches.OnApplied(in.Promise)
	in.background(in.RunDoubts)
	return in
}

// run starts an instance and its Publisher.
func (r rig) run(t testing.TB) *instance {
	t.Helper()
	in := r.start(t)
	in.background(in.Run)
	return in
}

// background runs job until stop is called or the test ends.
func (in *instance) background(job func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(in.t.Context())
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	in.t.Cleanup(stop)
	return stop
}

func (in *instance) lateness() []publish.Lateness {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.late
}

func upTo(n int) []int64 {
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = int64(i + 1)
	}
	return ids
}

// warm makes sure that Redis holds the products as they are now.
func (in *instance) warm(ids ...int64) {
	in.t.Helper()
	testserver.Eventually(in.t, "the products to be cached", func() bool {
		// On a starved machine the settings go stale, and entries then live for a second.
		return !in.settings.Stale() && in.cache.Refresh(in.t.Context(), ids) == nil && !in.settings.Stale()
	})
}

func (in *instance) reprice(price int, ids ...int64) int64 {
	in.t.Helper()
	items := make([]batch.Item, len(ids))
	for i, id := range ids {
		items[i] = batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: strconv.Itoa(price)}}
	}
	b, err := in.batches.Submit(in.t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI}, batch.Options{Confirm: true}, items...)
	testserver.Must(in.t, err)
	return b.ID
}

// change saves other settings.
func (in *instance) change(edit func(*settings.Settings)) {
	in.t.Helper()
	next, revision := in.settings.Revision()
	edit(&next)
	testserver.Must(in.t, in.settings.Save(in.t.Context(), next, revision, "admin"))
}

func (in *instance) exec(statement string, args ...any) {
	in.t.Helper()
	testserver.Must(in.t, in.db.Exec(statement, args...).Error)
}

func (in *instance) progress(batchID int64) publish.Progress {
	in.t.Helper()
	progress, err := in.Progress(in.t.Context(), batchID)
	testserver.Must(in.t, err)
	return progress
}

func (in *instance) await(batchID int64, what string, holds func(publish.Progress) bool) (progress publish.Progress) {
	in.t.Helper()
	testserver.Eventually(in.t, what, func() bool {
		progress = in.progress(batchID)
		return holds(progress)
	})
	return progress
}

func (in *instance) awaitLooks(batchID int64) publish.Progress {
	in.t.Helper()
	return in.await(batchID, "the first looks", func(p publish.Progress) bool { return p.Unlooked == 0 })
}

// firstLook is awaitLooks for an instance whose Publisher is not running.
func (in *instance) firstLook(batchID int64) publish.Progress {
	in.t.Helper()
	return in.await(batchID, "the first look", func(p publish.Progress) bool {
		if err := in.FirstLook(in.t.Context(), batchID); err != nil {
			in.t.Log("the first look failed:", err)
		}
		return p.Unlooked == 0
	})
}

func (in *instance) awaitDone(batchID int64) publish.Progress {
	in.t.Helper()
	return in.await(batchID, "confirmation", publish.Progress.Done)
}

func (in *instance) awaitState(batchID int64, state batch.State) {
	in.t.Helper()
	testserver.Eventually(in.t, "the batch to be "+string(state), func() bool {
		b, err := in.batches.Get(in.t.Context(), batchID)
		return err == nil && b.State == state
	})
}

func (in *instance) rows(batchID int64) []publish.Row {
	in.t.Helper()
	progress := in.progress(batchID)
	rows, err := in.Rows(in.t.Context(), progress, 0, progress.Total)
	testserver.Must(in.t, err)
	return rows
}

// version is what a customer gets now.
func (in *instance) version(id int64) int64 {
	in.t.Helper()
	answer, err := in.cache.Get(in.t.Context(), id)
	testserver.Must(in.t, err)
	return answer.Version
}

// price is what a customer gets now, or nothing for "no such product".
func (in *instance) price(id int64) string {
	in.t.Helper()
	answer, err := in.cache.Get(in.t.Context(), id)
	if testserver.Must(in.t, err); !answer.Found {
		return ""
	}
	document, err := answer.Value.At(in.db.Now()).Document()
	testserver.Must(in.t, err)
	return document.Price
}

// versionAt is what the first customer to ask after t gets.
func (in *instance) versionAt(t time.Time, id int64) int64 {
	in.t.Helper()
	<-time.After(t.Sub(in.db.Now()))
	return in.version(id)
}
