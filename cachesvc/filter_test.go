package cachesvc_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
)

func (s *shop) withFilter(c *setup) { c.source.Index, c.LocalLag = s, 300*time.Millisecond }

func (in *instance) awaitFilter() {
	in.shop.Helper()
	in.shop.eventually("the filter", func() bool { return in.Status().FilterActive })
}

// refusedID returns an id that the filter has just refused.
func (in *instance) refusedID() (id int64) {
	in.shop.Helper()
	id = 1 << 40
	in.shop.eventually("the filter to refuse an id", func() bool {
		id++
		return in.get(id).Tier == cachesvc.TierFilter
	})
	return id
}

// flakyIndex counts full scans, and can fail either kind of read.
type flakyIndex struct {
	*shop
	scans                           atomic.Int64
	counterFails, scanFails, panics atomic.Bool
}

func (f *flakyIndex) Created(ctx context.Context) (int64, error) {
	if f.panics.Swap(false) {
		panic("oops")
	}
	if f.counterFails.Load() {
		return 0, errors.New("down")
	}
	return f.shop.Created(ctx)
}

func (f *flakyIndex) All(ctx context.Context, add func(int64)) error {
	if f.scanFails.Load() {
		return errors.New("down")
	}
	defer f.scans.Add(1)
	return f.shop.All(ctx, add)
}

func (f *flakyIndex) use(c *setup) {
	f.withFilter(c)
	c.source.Index = f
}

func shortTTL(c *setup) { c.TTL = time.Second }

func TestACreatedRowIsServedWithinTheLocalLagAndWithNoFullScan(t *testing.T) {
	s := newShop(t, 10)
	index := &flakyIndex{shop: s}
	a := s.start(index.use)
	id := a.refusedID()

	s.create(id, "new")
	time.Sleep(a.Lifetimes().LocalLag)
	a.want(id, "new", cachesvc.TierDatabase)
	if scans := index.scans.Load(); scans != 1 {
		t.Errorf("%d full scans, want only the first", scans)
	}
}

func TestACreationEndsACachedNotFound(t *testing.T) {
	s := newShop(t, 1)
	s.start().want(2, "", cachesvc.TierDatabase) // as on an instance whose filter is not ready
	a := s.start(s.withFilter)
	s.create(2, "new")
	s.eventually("the row, long before its \"not found\" expires", func() bool { return a.get(2).Found })
}

func TestARowInsertedByPlainSQLAppearsWithinTheCeiling(t *testing.T) {
	t.Parallel()
	for name, scanFails := range map[string]bool{"by the next scan": false, "though scans fail": true} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, 10)
			index := &flakyIndex{shop: s}
			a := s.start(index.use, shortTTL)
			id := a.refusedID()
			index.scanFails.Store(scanFails)

			s.set(id, "new")
			time.Sleep(a.Lifetimes().Longest()) // no lease is held, and no copy is kept
			a.want(id, "new", cachesvc.TierDatabase)
		})
	}
}

func TestAFilterThatCannotReadTheCounterLetsEverythingThrough(t *testing.T) {
	s := newShop(t, 10)
	index := &flakyIndex{shop: s}
	a := s.start(index.use)
	id := a.refusedID()

	index.counterFails.Store(true)
	s.create(id, "new")
	time.Sleep(a.Lifetimes().LocalLag)
	a.want(id, "new", cachesvc.TierDatabase)

	index.counterFails.Store(false)
	a.awaitFilter()
}

func TestAPanicInTheIndexIsAFailedRound(t *testing.T) {
	s := newShop(t, 10)
	index := &flakyIndex{shop: s}
	index.panics.Store(true) // in the first scan
	a := s.start(index.use)
	id := a.refusedID()

	index.panics.Store(true) // in a check
	s.create(id, "new")
	s.eventually("the filter to learn of the row", func() bool { return a.Status().FilterActive && a.get(id).Found })
}

func TestNoRealRowIsRefusedWhileTheFilterIsRebuilt(t *testing.T) {
	s := newShop(t, 500)
	index := &flakyIndex{shop: s}
	a := s.start(index.use, shortTTL)
	var settled atomic.Int64 // rows up to this were created more than a local lag ago
	settled.Store(500)
	crowd(t, 8, func() {
		id := settled.Load() - rand.N[int64](200)
		if got, err := a.Get(context.Background(), id); err != nil || !got.Found {
			t.Errorf("id %d: got %+v, %v", id, got, err)
		}
	})

	for last := settled.Load(); index.scans.Load() < 5; settled.Store(last) {
		for range 100 {
			last++
			s.create(last, "new")
		}
		time.Sleep(a.Lifetimes().LocalLag)
	}
}

func TestTheFilterGrowsWithTheTable(t *testing.T) {
	s := newShop(t, 0)
	index := &flakyIndex{shop: s}
	a := s.start(index.use, lag(time.Minute))
	a.awaitFilter()
	for _, id := range upTo(20_000) {
		s.create(id, "new")
	}
	s.eventually("a larger filter to refuse unknown ids again", func() bool {
		if index.scans.Load() < 2 {
			return false
		}
		passed := 0
		for range 1000 {
			if a.get(1<<40+rand.N[int64](1<<40)).Tier != cachesvc.TierFilter {
				passed++
			}
		}
		return passed <= 10
	})
}

func TestARestoredDatabaseGetsANewFilter(t *testing.T) {
	s := newShop(t, 10)
	a := s.start(s.withFilter)
	id := a.refusedID()

	s.mu.Lock()
	s.creation = nil
	s.mu.Unlock()
	s.create(id, "new")
	s.eventually("the row", func() bool { return a.get(id).Found })
}
