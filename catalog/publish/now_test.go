package publish_test

import (
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestPublishNowLeavesNoCustomerWithAMiss(t *testing.T) {
	t.Parallel()
	const products = 1100 // more than one look takes
	r := newRig(t, testserver.MariaDB(t), products, time.Hour)
	in, other := r.run(t), r.start(t)
	ids := upTo(products)
	in.change(func(s *settings.Settings) { s.PublishPace = 1000 })
	in.warm(ids...)
	id := in.reprice(7, ids...)
	last := in.awaitLooks(id).VisibleBy
	testserver.Must(t, in.PublishNow(t.Context(), id, "mei"))

	done := in.await(id, "confirmation", func(p publish.Progress) bool {
		answers, err := other.cache.GetMany(t.Context(), ids)
		testserver.Must(t, err)
		for i, answer := range answers {
			if answer.Tier == cachesvc.TierDatabase || (p.Done() && answer.Version != 2) {
				t.Fatalf("product %d: version %d from the %v", ids[i], answer.Version, answer.Tier)
			}
		}
		if p.VisibleBy.After(last) {
			t.Fatalf("the countdown went back from %v to %v", last, p.VisibleBy)
		}
		last = p.VisibleBy
		return p.Done()
	})
	if done.Refreshed != products || done.PublishedBy != "mei" {
		t.Errorf("%+v", done)
	}
}

func TestPublishNowKeepsItsPaceAndSurvivesACrash(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		const products, pace = 60, 10
		r := newRig(t, db, products+1, time.Hour)
		first := r.start(t)
		first.change(func(s *settings.Settings) { s.PublishPace, s.PublishPolicy = pace, settings.PublishByDefault })
		first.warm(upTo(products)...)
		id := first.reprice(7, upTo(products+1)...)

		began := time.Now()
		crash := first.background(first.Run)
		first.await(id, "some refreshes", func(p publish.Progress) bool { return p.Refreshed >= pace })
		crash()
		if got, most := first.progress(id).Refreshed, pace*(time.Since(began).Seconds()+1); float64(got) > most {
			t.Errorf("refreshed %d, and the pace allows %.0f", got, most)
		}

		second := r.run(t)
		second.change(func(s *settings.Settings) { s.PublishPace = 1000 })
		second.awaitDone(id)
		if uncached, _ := second.cache.Look(t.Context(), []int64{products + 1}); uncached[0].Cached {
			t.Error("a product that nobody had asked for was filled")
		}
	})
}

func TestPublishNowCanBeForbidden(t *testing.T) {
	t.Parallel()
	in := newRig(t, testserver.SQLite(t), 1, time.Hour).start(t)
	in.change(func(s *settings.Settings) { s.PublishPolicy = settings.PublishNever })
	id := in.reprice(7, 1)
	if err := in.PublishNow(t.Context(), id, "mei"); !problem.HasCode(err, "publish_now_forbidden") || !in.progress(id).PublishedAt.IsZero() {
		t.Errorf("error %v", err)
	}
}

func TestAnUndoTellsWhichProductsHadCachedTheMistake(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		in := newRig(t, db, 3, time.Hour).run(t)
		in.warm(1) // keeps the right price throughout
		mistake := in.reprice(7, 1, 2, 3)
		in.warm(2)
		during := db.Now()
		draft, err := in.batches.StageUndo(t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI}, mistake)
		testserver.Must(t, err)
		undo, err := in.batches.Apply(t.Context(), draft.ID, batch.Options{})
		testserver.Must(t, err)
		done := in.awaitDone(undo.ID)

		exposure, err := in.Exposure(t.Context(), undo, upTo(3))
		testserver.Must(t, err)
		if exposure.Products != 1 || !slices.Equal(exposure.Among, []int64{2}) {
			t.Errorf("%+v", exposure)
		}
		within(t, "the end of the exposure", exposure.Until, done.AppliedAt, done.VisibleBy)

		edits, err := in.Edits(t.Context(), 1, 10)
		testserver.Must(t, err)
		for at, want := range map[time.Time][]int64{
			edits[0].Since.Add(-time.Second): nil,
			edits[0].Since:                   {1},
			during:                           {1, 2},
			done.AppliedAt:                   {1, 2, 3},
			done.VisibleBy:                   {3}, // though the mistake's own time is an hour off
		} {
			var got []int64
			for _, edit := range publish.ServableAt(edits, at) {
				got = append(got, edit.Version)
			}
			if !slices.Equal(got, want) {
				t.Errorf("versions at %v: %v, want %v", at, got, want)
			}
		}
	})
}
