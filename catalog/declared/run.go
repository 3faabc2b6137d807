package declared

import (
	"context"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/loop"
)

const (
	roundEvery   = time.Second
	roundTimeout = 30 * time.Second
	// sweepRest is the pause between two sweeps of the catalogue.
	sweepRest = time.Minute
)

// Run keeps the index until ctx ends. One instance is enough, and several do no harm.
func (s *Store) Run(ctx context.Context) {
	wake, indexer := loop.NewSignal(), indexer{Store: s}
	loop.Loop{Name: "field_index_update", Every: roundEvery, Timeout: roundTimeout, Wake: wake, Log: s.log}.Run(ctx, func(ctx context.Context) error {
		began := time.Now()
		more, err := indexer.round(ctx)
		if err == nil && more {
			// Resting as long as it worked leaves the database, and SQLite's one writer, to others.
			_ = loop.Sleep(ctx, min(time.Since(began), roundEvery))
			wake.Send()
		}
		return err
	})
}

// An indexer does the background work, a chunk in each round.
type indexer struct {
	*Store
	// Plain SQL is in no log, so a slow sweep compares every product with the index.
	sweptTo   int64
	nextSweep time.Time
}

// round reports whether there is more that should not wait.
func (r *indexer) round(ctx context.Context) (more bool, err error) {
	var all catalog.DeclaredFields
	if err := r.db.WithContext(ctx).Omit("choices").Find(&all).Error; err != nil || len(all) == 0 {
		return false, err
	}
	sweptTo, sweeps := r.sweptTo, false
	err = r.locked(ctx, func(ix *index) (err error) {
		if more, err = ix.follow(); err != nil {
			return err
		}
		unready := slices.DeleteFunc(slices.Clone(ix.fields), func(field catalog.DeclaredField) bool { return field.Ready })
		removed := slices.IndexFunc(all, func(field catalog.DeclaredField) bool { return field.Removed })
		switch {
		case len(unready) > 0:
			more = true
			_, err = ix.fill(unready)
		case removed >= 0:
			more, err = true, ix.purge(all[removed])
		case !more && time.Now().After(r.nextSweep):
			sweeps = true
			sweptTo, err = ix.updateAfter(ix.fields, r.sweptTo)
		}
		return err
	})
	if err == nil && sweeps {
		if r.sweptTo = sweptTo; sweptTo == 0 {
			r.nextSweep = time.Now().Add(sweepRest)
		}
	}
	return more, err
}
