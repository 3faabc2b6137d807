package publish_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// A spyCache records what a Publisher asks of its cache.
type spyCache struct {
	publish.Cache
	looks atomic.Int64
	// afterLook, if set, runs between a look and the storing of what it found.
	afterLook func()

	mu        sync.Mutex
	refreshes [][]int64
}

func (r *rig) spy() *spyCache {
	spy := &spyCache{}
	r.sabotage = func(config *publish.Config) { spy.Cache, config.Cache = config.Cache, spy }
	return spy
}

func (s *spyCache) Look(ctx context.Context, ids []int64) ([]cachesvc.Sighting, error) {
	s.looks.Add(1)
	sightings, err := s.Cache.Look(ctx, ids)
	if s.afterLook != nil {
		s.afterLook()
	}
	return sightings, err
}

func (s *spyCache) Refresh(ctx context.Context, ids []int64) error {
	s.mu.Lock()
	if len(ids) > 0 {
		s.refreshes = append(s.refreshes, ids)
	}
	s.mu.Unlock()
	return s.Cache.Refresh(ctx, ids)
}

func (s *spyCache) refreshed() [][]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refreshes)
}

// withoutFirstLooks makes batches get their promises, and leaves all looks to Run.
func (in *instance) withoutFirstLooks() {
	in.batches.OnApplied(func(ctx context.Context, id int64) {
		if _, err := in.Progress(ctx, id); err != nil {
			in.t.Error(err)
		}
	})
}

func TestSmallBatchesShareTheirLooksAndRefreshes(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		const products = 30
		r := newRig(t, db, products+1, time.Hour)
		spy, in := r.spy(), r.start(t)
		in.change(func(s *settings.Settings) { s.PublishPace = 10_000 })
		in.withoutFirstLooks()
		in.warm(upTo(products + 1)...)
		leftToExpire := in.reprice(7, products+1)
		in.change(func(s *settings.Settings) { s.PublishPolicy = settings.PublishByDefault })
		batches := []int64{in.reprice(6, 1, 2)} // whose products are edited again
		for _, id := range upTo(products) {
			batches = append(batches, in.reprice(7, id))
		}

		in.background(in.Run)
		for _, id := range batches {
			in.awaitState(id, batch.Visible)
			if p := in.progress(id); p.Cached != p.Total || !p.Done() {
				t.Errorf("batch %d: %+v", id, p)
			}
		}
		for _, id := range upTo(products) {
			if price := in.price(id); price != "7.00" {
				t.Errorf("product %d costs %s", id, price)
			}
		}
		if got := slices.Sorted(slices.Values(slices.Concat(spy.refreshed()...))); !slices.Equal(got, upTo(products)) {
			t.Errorf("refreshed %v, want each once", got)
		}
		// Batch by batch there would be four for each.
		if looks := spy.looks.Load(); looks > products/2 {
			t.Errorf("%d looks for %d batches", looks, len(batches))
		}
		if p := in.progress(leftToExpire); p.Visible != 0 || p.Cached != 1 || time.Until(p.VisibleBy) < time.Minute {
			t.Errorf("the batch that was left to expire: %+v", p)
		}
	})
}

func TestALookIsDroppedOnlyForTheBatchThatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		r := newRig(t, db, 2, time.Hour)
		spy, in := r.spy(), r.start(t)
		in.withoutFirstLooks()
		doubted, other := in.reprice(7, 1), in.reprice(7, 2)
		spy.afterLook = sync.OnceFunc(func() {
			db.Exec("UPDATE shelflife_promises SET doubt = ?, revision = revision + 1 WHERE batch_id = ?", publish.RedisRestarted, doubted)
		})

		in.background(in.Run)
		in.awaitState(other, batch.Visible)
		if p := in.awaitLooks(doubted); !p.VisibleBy.Equal(p.Ceiling) || p.Doubt != publish.RedisRestarted {
			t.Errorf("a look from before the doubt was kept: %+v", p)
		}
	})
}

func TestAnUndoGoesBeforeLargeBatchesAndLeavesThemAShare(t *testing.T) {
	t.Parallel()
	const mistaken, large = 20, 150
	r := newRig(t, testserver.SQLite(t), mistaken+3*large, time.Hour)
	spy, in := r.spy(), r.start(t)
	ids := upTo(mistaken + 3*large)
	mistake := in.reprice(7, ids[:mistaken]...)
	in.warm(ids...)
	in.change(func(s *settings.Settings) { s.PublishPace, s.PublishPolicy = 20, settings.PublishByDefault })
	for products := range slices.Chunk(ids[mistaken:], large) {
		in.firstLook(in.reprice(7, products...))
	}
	draft, err := in.batches.StageUndo(t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI}, mistake)
	testserver.Must(t, err)
	undo, err := in.batches.Apply(t.Context(), draft.ID, batch.Options{})
	testserver.Must(t, err)

	in.SetRoundEvery(200 * time.Millisecond) // four refreshes a round
	in.background(in.Run)
	in.awaitDone(undo.ID) // its entries would last an hour
	order := slices.Concat(spy.refreshed()...)
	var undone, others int
	for _, id := range order {
		if undone == mistaken {
			break
		}
		if id <= mistaken {
			undone++
		} else if others++; others > undone {
			t.Fatalf("large batches got ahead of the undo of products 1 to %d: %v", mistaken, order)
		}
	}
	if undone < mistaken || others == 0 {
		t.Errorf("the undo was not refreshed, or took the whole pace: %v", order)
	}
}
