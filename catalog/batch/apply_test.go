package batch_test

import (
	"context"
	"math"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestApplyRecordsWhoWhenOldAndNew(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		before, spec := s.db.Now(), ada
		spec.Note = "winter prices"
		s.apply(s.stage(spec, price("A", "12"), price("B", "10")), batch.Options{Actor: "grace"})
		s.wantProducts("A 12.00 v2", "B 10.00 v1", "C 10.00 v1")
		s.stage(ada, price("A", "13"))

		history, err := s.History(t.Context(), 1, 0, 10)
		if err != nil || len(history) != 2 || history[1].Outcome != batch.Created {
			t.Fatalf("history is %+v, %v", history, err)
		}
		if r := history[0]; r.Old.Price != 1000 || r.New.Price != 1200 || r.Version != 2 || r.Batch.Actor != "ada" || r.Batch.AppliedBy != "grace" || r.Batch.AppliedAt.Before(before) {
			t.Errorf("the latest revision is %+v", r)
		}
		entries, err := audit.Search(t.Context(), s.db, audit.Query{Text: "winter prices", Limit: 10})
		if err != nil || len(entries) != 1 || entries[0].Actor != "grace" {
			t.Errorf("the audit log has %+v, %v", entries, err)
		}
		entries, err = audit.Search(t.Context(), s.db, audit.Query{Text: "which grace applied", Limit: 10})
		if err != nil || len(entries) != 1 || entries[0].Actor != "ada" {
			t.Errorf("of the author, the audit log has %+v, %v", entries, err)
		}
	})
}

func TestOneBadRowStopsTheBatch(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.refusedWith("negative")(s.Submit(t.Context(), ada, confirmed, price("A", "12"), price("B", "-1")))
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestZeroValuesAreStored(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plain := s.product("A").Values
		for _, texts := range [][3]string{{"5", "true", "winter"}, {"0", "false", ""}} {
			s.submit(ada, batch.Item{SKU: "A", Set: catalog.Patch{catalog.FieldWeight: texts[0], catalog.FieldFlashSale: texts[1], catalog.FieldCampaignTag: texts[2]}})
		}
		if got := s.product("A"); got.Values != plain || got.Version != 3 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestEachRowWritesOnlyItsOwnFields(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, set("A", catalog.FieldDescription, "kept"))
		draft := s.stage(ada, price("A", "11"), set("B", catalog.FieldDescription, "new"), set("C", catalog.FieldName, "renamed"))
		testserver.Must(t, s.db.Exec("UPDATE shelflife_products SET name = 'by SQL' WHERE id = 1").Error)
		s.apply(draft, confirmed)
		if a := s.product("A"); a.Description != "kept" || a.Name != "by SQL" || s.product("B").Description != "new" {
			t.Errorf("A is %+v", a)
		}
	})
}

func TestTheSecondOfTwoTabsGetsAConflict(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		first, second := price("A", "11"), price("A", "12")
		first.Version, second.Version = 1, 1
		s.submit(ada, first)
		s.refusedWith(batch.CodeStale)(s.Submit(t.Context(), ada, confirmed, second))
		s.wantProducts("A 11.00 v2", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestRowsEditedSinceThePreviewAreConflicts(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		items := []batch.Item{price("A", "11"), price("B", "11"), named(4, "D"), named(0, "E"), set("C", catalog.FieldSKU, "F")}
		refused, watched, skipping := s.stage(with(batch.Upsert), items...), s.stage(with(batch.Upsert), items...), s.stage(with(batch.Upsert), items...)
		s.submit(with(batch.Upsert), price("B", "12"), named(4, "e"), named(5, "f"))
		want := []string{"changed", "conflict stale_version", "conflict id_taken", "conflict sku_taken", "conflict sku_taken"}

		s.refusedWith(batch.CodeStale)(s.Apply(t.Context(), refused.ID, confirmed))
		s.wantRows(refused, want...)
		s.wantProducts("A 10.00 v1", "B 12.00 v2", "C 10.00 v1", "e 10.00 v1", "f 10.00 v1")
		if b := s.must(s.Recheck(t.Context(), watched.ID)); b.Conflicts != 4 || b.Total() != 1 || b.State != batch.Draft {
			t.Errorf("rechecked, the draft is %+v", b)
		}

		s.apply(skipping, batch.Options{SkipErrors: true})
		s.wantRows(s.must(s.Recheck(t.Context(), skipping.ID)), want...)
		s.wantProducts("A 11.00 v2", "B 12.00 v2", "C 10.00 v1", "e 10.00 v1", "f 10.00 v1")
	})
}

func TestRestageSettlesConflicts(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		draft := s.stage(ada, price("A", "11"), price("B", "11"), price("C", "x"))
		s.submit(ada, price("A", "12"), batch.Item{SKU: "B", Set: catalog.Patch{catalog.FieldCurrency: "JPY", catalog.FieldPrice: "200"}})
		s.must(s.Recheck(t.Context(), draft.ID))
		again := s.must(s.Restage(t.Context(), draft.ID, "ada"))
		s.wantRows(again, "changed", "invalid currency_changed", "invalid not_a_number")
		s.apply(again, batch.Options{SkipErrors: true})
		s.wantProducts("A 11.00 v3", "B 200 v2", "C 10.00 v1")
		s.refusedWith("batch_discarded")(s.Apply(t.Context(), draft.ID, confirmed))
	})
}

func inParallel(n int, do func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { do(i) })
	}
	all.Wait()
}

func TestARepeatedRequestAppliesOnce(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		var applies atomic.Int32
		s.OnApplied(func(context.Context, int64) { applies.Add(1) })
		spec := ada
		spec.Key, spec.Request = "key", "refused"
		s.refusedWith("not_a_number")(s.Submit(t.Context(), spec, confirmed, price("A", "abc")))

		spec.Request = "corrected"
		ids := make([]int64, 6)
		inParallel(len(ids), func(i int) {
			b, err := s.Submit(t.Context(), spec, confirmed, price("A", "11"))
			if ids[i] = b.ID; err != nil || b.State != batch.Applied {
				t.Errorf("state %s, %v", b.State, err)
			}
		})
		if len(slices.Compact(ids)) != 1 || applies.Load() != 1 {
			t.Errorf("batches %v, %d applies", ids, applies.Load())
		}

		spec.Request = "another"
		s.refusedWith("idempotency_key_reused")(s.Submit(t.Context(), spec, confirmed, price("B", "11")))
		spec.Actor = "grace"
		s.submit(spec, price("B", "11"))
		s.wantProducts("A 11.00 v2", "B 11.00 v2", "C 10.00 v1")
	})
}

func TestOfRivalDraftsExactlyOneWins(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		drafts := make([]batch.Batch, 6)
		for i := range drafts {
			text := strconv.Itoa(11 + i)
			items := []batch.Item{price("A", text), price("B", text), price("C", text)}
			if i%2 == 1 {
				slices.Reverse(items) // so that they deadlock too
			}
			drafts[i] = s.stage(ada, items...)
		}
		var winner, wins atomic.Int32
		inParallel(len(drafts), func(i int) {
			if _, err := s.Apply(t.Context(), drafts[i].ID, confirmed); err == nil {
				winner.Store(int32(11 + i))
				wins.Add(1)
			} else if !problem.HasCode(err, batch.CodeStale) {
				t.Error(err)
			}
		})
		if wins.Load() != 1 {
			t.Fatalf("%d drafts were applied", wins.Load())
		}
		won := " " + strconv.Itoa(int(winner.Load())) + ".00 v2"
		s.wantProducts("A"+won, "B"+won, "C"+won)
	})
}

func TestCreationWithAndWithoutOwnIDs(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		before, err := s.products.Creations(t.Context())
		testserver.Must(t, err)
		s.submit(with(batch.Create), named(0, "D"), named(900, "E"), named(0, "F"))
		var ids []int64
		testserver.Must(t, s.products.EachIDCreatedAfter(t.Context(), before, func(id int64) { ids = append(ids, id) }))
		if slices.Sort(ids); !slices.Equal(ids, []int64{900, 901, 902}) || s.product("E").ID != 900 {
			t.Errorf("created %v", ids)
		}
		s.wantRows(s.stage(with(batch.Create), named(0, "a"), named(2, "G"), named(50, "b"), price("H", "1")),
			"conflict sku_taken", "conflict id_taken", "conflict sku_taken", "invalid required")

		inParallel(4, func(i int) {
			if _, err := s.Submit(t.Context(), with(batch.Create), confirmed, named(0, "N"+strconv.Itoa(i))); err != nil {
				t.Error(err)
			}
		})
		if all := s.all(); len(all) != 10 || all[9].ID != 906 {
			t.Errorf("%d products", len(all))
		}

		s.submit(with(batch.Create), named(math.MaxInt64, "last"))
		s.refusedWith("ids_exhausted")(s.Submit(t.Context(), with(batch.Create), confirmed, named(0, "beyond")))
	})
}

func TestUpsertAgainChangesNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		items := []batch.Item{named(1, "renamed"), named(0, "B"), named(50, "D")}
		s.wantRows(s.submit(with(batch.Upsert), items...), "changed", "unchanged", "created")
		s.wantRows(s.submit(with(batch.Upsert), items...), "unchanged", "unchanged", "unchanged")
		s.wantProducts("renamed 10.00 v2", "B 10.00 v1", "C 10.00 v1", "D 10.00 v1")
	})
}

func TestPublishNowFollowsThePolicy(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		edit := s.submit(ada, price("A", "11"))
		if undo := s.undo(edit); edit.PublishNow || !undo.PublishNow {
			t.Errorf("on request: edit %t, undo %t", edit.PublishNow, undo.PublishNow)
		}
		s.settings.PublishPolicy = settings.PublishByDefault
		edit = s.submit(ada, price("A", "12"))
		s.settings.PublishPolicy = settings.PublishNever
		if undo := s.undo(edit); !edit.PublishNow || undo.PublishNow {
			t.Errorf("edit by default %t, undo when forbidden %t", edit.PublishNow, undo.PublishNow)
		}
		s.refusedWith("publish_now_forbidden")(s.Submit(t.Context(), ada, batch.Options{PublishNow: new(true)}, price("A", "13")))
	})
}

func TestALongApplyShowsProgressAndHidesItsChanges(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.MariaDB(t))
	s.submit(with(batch.Create), named(0, "A"), named(0, "B"))
	draft := s.stage(ada, append(slices.Repeat([]batch.Item{price("A", "11")}, batch.ApplyChunk), price("B", "11"))...)

	unlock := testserver.LockProduct(t, s.db, 2)
	s.apply(draft, batch.Options{Patience: 1})
	testserver.Eventually(t, "the first chunk to be reported", func() bool {
		return s.must(s.Get(t.Context(), draft.ID)).Progress == batch.ApplyChunk
	})
	s.wantProducts("A 10.00 v1", "B 10.00 v1")

	unlock()
	s.apply(draft, batch.Options{})
	s.wantProducts("A 11.00 v2", "B 11.00 v2")
}
