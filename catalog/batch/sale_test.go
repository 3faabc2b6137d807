package batch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// during returns the spec of a sale between two hours, counted from base.
func during(base time.Time, from, to int) batch.Spec {
	spec := ada
	spec.StartsAt, spec.EndsAt = new(base.Add(time.Duration(from)*time.Hour)), new(base.Add(time.Duration(to)*time.Hour))
	return spec
}

func TestASaleSwitchesAtItsTimesAndKeepsTheBasePrice(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		spec := during(s.db.Now().In(time.FixedZone("east", 8*3600)), 1, 2)
		s.submit(spec, batch.Item{SKU: "A", Set: catalog.Patch{catalog.FieldPrice: "8", catalog.FieldFlashSale: "true", catalog.FieldName: "Product A"}})
		s.wantProducts("A 10.00 v2", "B 10.00 v1", "C 10.00 v1")
		a := s.product("A")
		for at, onSale := range map[time.Time]bool{
			spec.StartsAt.Add(-time.Microsecond): false, *spec.StartsAt: true,
			spec.EndsAt.Add(-time.Microsecond): true, *spec.EndsAt: false,
		} {
			want := a.Values
			if onSale {
				want.Price, want.FlashSale = 800, true
			}
			if got, _ := a.At(at); got != want {
				t.Errorf("at %s: %+v", at, got)
			}
		}
	})
}

func TestSalesThatAreRefused(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		now := s.db.Now()
		rival := s.stage(during(now, 2, 4), price("A", "7"))
		s.submit(during(now, 2, 4), price("A", "8"))
		s.refusedWith("sale_overlap")(s.Apply(t.Context(), rival.ID, confirmed))

		endless := during(now, 1, 0)
		endless.EndsAt = nil
		for _, spec := range []batch.Spec{during(now, 1, 3), during(now, 3, 5), during(now, 1, 5), endless} {
			s.wantRows(s.stage(spec, price("A", "7"), price("B", "7")), "conflict sale_overlap", "changed")
		}
		s.submit(during(now, 1, 2), price("A", "7"))
		s.submit(during(now, 4, 5), price("A", "7"))

		s.refusedWith("sale_over")(s.Submit(t.Context(), during(now, -2, -1), confirmed, price("B", "7")))
		s.refusedWith("sale_backwards")(s.Submit(t.Context(), during(now, 2, 2), confirmed, price("B", "7")))
		s.refusedWith("not_for_sales")(s.Submit(t.Context(), during(now, 1, 2), confirmed, set("B", catalog.FieldStatus, "withdrawn")))
		s.refusedWith(batch.CodeConfirm)(s.Submit(t.Context(), during(now, 1, 2), batch.Options{}, price("B", "1")))
		s.refusedWith("currency_in_sale")(s.Submit(t.Context(), ada, confirmed,
			batch.Item{SKU: "A", Set: catalog.Patch{catalog.FieldCurrency: "JPY", catalog.FieldPrice: "200"}}))
	})
}

func TestABasePriceEditShowsWhenTheSaleEnds(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		spec := during(s.db.Now(), 0, 1)
		s.submit(spec, price("A", "8"), price("B", "8"))
		edit := s.submit(ada, price("A", "12"), set("B", catalog.FieldWeight, "3"), price("C", "12"))
		if row := s.rows(edit)[0]; edit.InSale != 1 || !row.InSale || !row.SaleEndsAt.Equal(*spec.EndsAt) {
			t.Errorf("%d rows are hidden by the sale; the first is %+v", edit.InSale, row)
		}
		s.wantProducts("A 8.00 v3", "B 8.00 v3", "C 12.00 v2")
		if after, _ := s.product("A").At(*spec.EndsAt); after.Price != 1200 {
			t.Errorf("after the sale A costs %s", after.PriceText())
		}
	})
}

func TestUndoOfSaleBatches(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan := s.submit(during(s.db.Now(), 0, 1), price("A", "8"), price("B", "8"), price("C", "8"))
		s.submit(ada, price("A", "11"))
		change := s.apply(s.must(s.StageSaleChange(t.Context(), ada, plan.ID,
			batch.ItemsOf(price("B", "7"), batch.Item{SKU: "C", LeaveSale: true}))), batch.Options{})
		s.wantProducts("A 8.00 v3", "B 7.00 v3", "C 10.00 v3")

		s.wantRows(s.undo(plan), "changed", "conflict edited_since", "unchanged")
		s.wantProducts("A 11.00 v4", "B 7.00 v3", "C 10.00 v3")
		s.undo(change)
		s.wantProducts("A 11.00 v4", "B 8.00 v4", "C 8.00 v4")
	})
}

func TestPastPricesIncludeSalesAndCorrections(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, price("A", "12"))
		plan := s.submit(during(s.db.Now(), -1, 1), price("A", "8"))
		s.apply(s.must(s.StageSaleChange(t.Context(), ada, plan.ID, batch.ItemsOf(price("A", "9")))), confirmed)
		s.submit(ada, price("A", "13"))

		versions, err := s.Past(t.Context(), 1, 100)
		testserver.Must(t, err)
		points := batch.Prices(versions)
		var got []string
		for _, point := range points {
			got = append(got, fmt.Sprint(point.Price, "/", point.Regular))
		}
		if want := []string{"1000/1000", "1200/1200", "800/1200", "900/1200", "900/1300", "1300/1300"}; !slices.Equal(got, want) {
			t.Fatalf("prices are %q, want %q", got, want)
		}
		if !points[2].At.Equal(*plan.AppliedAt) || !points[5].At.Equal(*plan.EndsAt) {
			t.Errorf("the sale runs from %s to %s", points[2].At, points[5].At)
		}
	})
}

func TestASaleEndsWholeOrNotAtAll(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		ctx, skipping := t.Context(), batch.Options{SkipErrors: true}
		plan := s.submit(during(s.db.Now(), 0, 1), price("A", "8"), price("B", "8"))

		end := s.must(s.StageSaleEnd(ctx, ada, plan.ID))
		s.apply(s.must(s.StageSaleChange(ctx, ada, plan.ID, batch.ItemsOf(price("C", "8")))), confirmed)
		s.refusedWith(batch.CodeSaleChanged)(s.Apply(ctx, end.ID, skipping))

		end = s.must(s.Restage(ctx, end.ID, "ada"))
		s.changeSale(plan, price("A", "7"))
		s.refusedWith(batch.CodeSaleChanged)(s.Apply(ctx, end.ID, skipping))
		s.wantProducts("A 7.00 v3", "B 8.00 v2", "C 8.00 v2")

		rival := s.must(s.StageSaleEnd(ctx, ada, plan.ID))
		end = s.must(s.Restage(ctx, end.ID, "ada"))
		s.submit(ada, price("A", "11")) // the regular price is no part of the sale
		s.apply(end, batch.Options{})
		s.wantProducts("A 11.00 v5", "B 10.00 v3", "C 10.00 v3")
		s.refusedWith("sale_over")(s.Apply(ctx, rival.ID, skipping))
	})
}

func (s *shop) changeSale(plan batch.Batch, items ...batch.Item) batch.Batch {
	s.t.Helper()
	return s.apply(s.must(s.StageSaleChange(s.t.Context(), grace, plan.ID, batch.ItemsOf(items...))), confirmed)
}

func TestASaleAtTheRegularPriceHolds(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		spec := during(s.db.Now(), 0, 1)
		s.wantRows(s.submit(spec, price("A", "10")), "changed")
		rule := batch.Rule{Price: batch.PriceRule{Op: batch.SetPrice, Value: "10"}}
		s.apply(s.must(s.StageRule(t.Context(), spec, batch.Selection{IDs: []int64{2}}, rule)), confirmed)
		s.wantRows(s.submit(spec, againstFirstVersion(price("C", "10"))), "unchanged") // a row of an export that was left alone
		s.submit(ada, price("A", "14"), price("B", "14"), price("C", "14"))
		s.wantProducts("A 10.00 v3", "B 10.00 v3", "C 14.00 v2")
	})
}

func TestCorrectingASalesRowFromAStalePage(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan := s.submit(during(s.db.Now(), 0, 1), price("A", "8"), price("B", "8"), price("C", "8"))
		s.changeSale(plan, price("A", "7"), batch.Item{SKU: "B", LeaveSale: true}, price("C", "7"))
		weight := catalog.Patch{catalog.FieldPrice: "8.00", catalog.FieldWeight: "5", catalog.FieldCampaignTag: ""}
		draft := s.must(s.StageSaleChange(t.Context(), ada, plan.ID, batch.ItemsOf(
			batch.Item{ID: 1, Base: 2, Set: weight}, batch.Item{ID: 2, Base: 2, Set: weight}, batch.Item{ID: 3, Base: 2, LeaveSale: true})))
		s.wantRows(draft, "changed", "conflict stale_version", "conflict stale_version")
		s.wantProblem(draft, 1, "price: grace took the product out of the sale at ")
		s.wantProblem(draft, 2, "price: grace changed this to “7.00” at ")

		s.apply(draft, batch.Options{SkipErrors: true})
		s.wantProducts("A 7.00 v4", "B 10.00 v3", "C 7.00 v3")
		if offer := s.product("A").Offers[0]; offer.Weight != 5 || offer.Sets != catalog.FieldPrice|catalog.FieldWeight {
			t.Errorf("A's offer is %+v", offer)
		}
	})
}

func TestUndoOfARemovalDoesNotReviveAnEndedSale(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan := s.submit(during(s.db.Now(), 0, 1), price("A", "8"), price("B", "8"))
		removal := s.changeSale(plan, batch.Item{SKU: "A", LeaveSale: true})
		early := s.must(s.StageUndo(t.Context(), ada, removal.ID))
		end := s.apply(s.must(s.StageSaleEnd(t.Context(), ada, plan.ID)), confirmed)

		s.refusedWith("sale_over")(s.StageUndo(t.Context(), ada, removal.ID))
		s.refusedWith("sale_over")(s.Apply(t.Context(), early.ID, confirmed))
		s.wantProducts("A 10.00 v3", "B 10.00 v3", "C 10.00 v1")

		s.undo(s.undo(end))
		s.undo(end)
		s.undo(removal)
		s.wantProducts("A 8.00 v4", "B 8.00 v6", "C 10.00 v1")
	})
}

func TestASalesDraftWithConflictsIsPreviewedAgain(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		spec := ada
		spec.EndsAt = new(s.db.Now().Add(time.Hour))
		draft := s.stage(spec, price("A", "8"), price("B", "8"))
		s.submit(grace, price("A", "12"))
		rival := s.submit(spec, price("B", "9"))
		s.wantRows(s.must(s.Recheck(t.Context(), draft.ID)), "conflict stale_version", "conflict sale_overlap")

		s.undo(rival)
		again := s.apply(s.must(s.Restage(t.Context(), draft.ID, "grace")), batch.Options{StrictGuards: true})
		s.wantProducts("A 8.00 v3", "B 8.00 v4", "C 10.00 v1")
		if again.Kind != batch.SalePlan || again.Actor != "ada" {
			t.Errorf("the new batch is %+v", again)
		}
	})
}
