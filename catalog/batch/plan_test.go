package batch_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func (s *shop) inHours(hours int) batch.Spec {
	spec := ada
	spec.EffectiveAt = new(s.db.Now().Add(time.Duration(hours) * time.Hour))
	return spec
}

// bringForward moves a plan's time to so many seconds ago, as if no instance had run since.
func (s *shop) bringForward(plan batch.Batch, seconds int) {
	s.t.Helper()
	at := s.db.Now().Add(-time.Duration(seconds) * time.Second)
	for _, statement := range []string{
		"UPDATE shelflife_plans SET effective_at = ? WHERE id = ?",
		"UPDATE shelflife_offers SET starts_at = ? WHERE sale_id = ?",
		"UPDATE shelflife_batches SET effective_at = ? WHERE ? IN (id, plan_id)",
		"UPDATE shelflife_batch_rows SET followed_at = ? WHERE followed_by = ?",
	} {
		testserver.Must(s.t, s.db.Exec(statement, at, plan.ID).Error)
	}
}

func inDollars(sku string) batch.Item {
	return batch.Item{SKU: sku, Set: catalog.Patch{catalog.FieldCurrency: "USD", catalog.FieldPrice: "10"}}
}

func (s *shop) storePlans() {
	s.t.Helper()
	testserver.Must(s.t, s.StoreDuePlans(s.t.Context()))
}

func (s *shop) wantPlan(b batch.Batch, want string) batch.Plan {
	s.t.Helper()
	plan, err := s.Plan(s.t.Context(), b.ID)
	testserver.Must(s.t, err)
	if got := fmt.Sprintf("%s, %d products, %d edited", plan.PhaseAt(s.db.Now()), plan.Products, plan.Edited); got != want {
		s.t.Fatalf("the plan is %s; want %s", got, want)
	}
	return plan
}

func (s *shop) cancel(plan batch.Batch, products ...int64) batch.Batch {
	s.t.Helper()
	return s.apply(s.must(s.StageCancel(s.t.Context(), grace, plan.ID, products...)), batch.Options{})
}

func TestPlannedValuesHoldFromTheirTimeWithNoJob(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan := s.submit(s.inHours(1), price("A", "12"), set("B", catalog.FieldCampaignTag, "New"), price("C", "10"))
		s.wantRows(plan, "changed", "changed", "unchanged")
		s.wantProducts("A 10.00 v2", "B 10.00 v2", "C 10.00 v1")
		for at, want := range map[time.Time]string{plan.EffectiveAt.Add(-time.Microsecond): "10.00", *plan.EffectiveAt: "12.00"} {
			if values, sale := s.product("A").At(at); values.PriceText() != want || sale != nil {
				t.Errorf("at %s the price is %s, in sale %v; want %s", at, values.PriceText(), sale, want)
			}
		}

		s.bringForward(plan, 1)
		s.wantProducts("A 12.00 v2", "B 10.00 v2", "C 10.00 v1")
		if b := s.product("B"); b.CampaignTag != "New" || len(b.Plans) != 0 {
			t.Errorf("B is %+v", b)
		}
		log := changelog.New(s.db, testserver.Logger(t))
		head, err := log.Head(t.Context())
		testserver.Must(t, err)

		var instances sync.WaitGroup
		for range 3 {
			instances.Go(func() {
				if err := s.StoreDuePlans(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		instances.Wait()
		s.wantProducts("A 12.00 v3", "B 10.00 v3", "C 10.00 v1")
		stored := s.wantPlan(plan, "effective, 2 products, 0 edited").StoredBy
		page, err := log.Read(t.Context(), head, 10)
		if err != nil || len(page.Changes) != 2 || page.Changes[0].BatchID != stored || page.Changes[0].InForce.Price != 1200 {
			t.Errorf("the log has %+v, %v", page.Changes, err)
		}

		s.refusedWith(batch.CodeTimePassed)(s.StageCancel(t.Context(), ada, plan.ID))
		if undo := s.undo(plan); undo.UndoOf != stored {
			t.Errorf("the undo is of batch %d, want %d", undo.UndoOf, stored)
		}
		s.wantProducts("A 10.00 v4", "B 10.00 v4", "C 10.00 v1")
	})
}

func TestPlansThatWereMissedAreStoredInOrderOfTime(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		last, first := s.submit(s.inHours(2), price("A", "13")), s.submit(s.inHours(1), price("A", "12"), price("B", "12"))
		s.bringForward(first, 2)
		s.bringForward(last, 1)
		s.wantProducts("A 13.00 v3", "B 12.00 v2", "C 10.00 v1")
		s.submit(grace, price("B", "11")) // which must not be replaced by the plan
		s.storePlans()
		s.wantProducts("A 13.00 v5", "B 11.00 v4", "C 10.00 v1")
	})
}

func TestBothAreToldOfAnEditBeforeAPlan(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan := s.submit(s.inHours(1), price("A", "12"), price("B", "12"), price("C", "12"))
		edit := s.submit(grace, price("A", "11"), set("B", catalog.FieldWeight, "7"), price("C", "12"))
		if rows := s.rows(edit); edit.Followed != 2 || rows[0].FollowedBy != plan.ID || !rows[0].FollowedAt.Equal(*plan.EffectiveAt) || rows[1].FollowedBy != 0 {
			t.Errorf("%d rows are followed: %+v", edit.Followed, rows)
		}
		interims, err := s.Interims(t.Context(), s.wantPlan(plan, "upcoming, 3 products, 2 edited"), 10)
		if want := []batch.Interim{{BatchID: edit.ID, Actor: "grace", Products: 2}}; err != nil || !slices.Equal(interims, want) {
			t.Errorf("the plan's author is told %v, %v", interims, err)
		}
		s.wantProducts("A 11.00 v3", "B 10.00 v3", "C 12.00 v3")

		late := s.stage(grace, price("A", "9"))
		s.bringForward(plan, 1)
		s.refusedWith(batch.CodeStale)(s.Apply(t.Context(), late.ID, confirmed))
		s.wantProducts("A 12.00 v4", "B 12.00 v4", "C 12.00 v4")
		if weight := s.product("B").Weight; weight != 7 {
			t.Errorf("the plan set the weight to %d", weight)
		}
	})
}

func TestAPlanIsCancelledInPartOrWhole(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan := s.submit(s.inHours(1), price("A", "12"), price("B", "12"), price("C", "12"))
		s.submit(grace, price("A", "11"))
		s.cancel(plan, 1)
		s.wantPlan(plan, "upcoming, 2 products, 0 edited")
		if standing := s.must(s.Get(t.Context(), plan.ID)).Standing; standing != batch.PartlyUndone {
			t.Errorf("the plan is %q", standing)
		}
		rest := s.cancel(plan)
		s.wantPlan(plan, "cancelled, 0 products, 0 edited")
		s.undo(rest)
		s.wantPlan(plan, "upcoming, 2 products, 0 edited")

		late := s.must(s.StageCancel(t.Context(), ada, plan.ID))
		s.bringForward(plan, 1)
		s.refusedWith(batch.CodeTimePassed)(s.Apply(t.Context(), late.ID, confirmed))
		s.storePlans()
		s.wantProducts("A 11.00 v4", "B 12.00 v5", "C 12.00 v5")
	})
}

func TestAPlanAndASaleLeaveEachOtherAlone(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		plan, sale := s.submit(s.inHours(1), price("A", "8.50"), price("B", "12")), ada
		sale.EndsAt = s.inHours(2).EffectiveAt
		rows := s.rows(s.submit(sale, price("A", "9"), price("B", "9")))
		if rows[0].Guards != batch.SaleAboveRegular || rows[1].Guards != 0 {
			t.Errorf("the guards are %v and %v", rows[0].Guards, rows[1].Guards)
		}
		rows = s.rows(s.stage(s.inHours(3), price("B", "8")))
		if rows[0].Guards != 0 {
			t.Errorf("a plan for after the sale has the guards %v", rows[0].Guards)
		}
		s.bringForward(plan, 0)
		s.storePlans()
		s.wantProducts("A 9.00 v4", "B 9.00 v4", "C 10.00 v1")
		if values, _ := s.product("B").At(*sale.EndsAt); values.Price != 1200 {
			t.Errorf("after the sale B costs %s", values.PriceText())
		}
	})
}

func TestWhatCannotBePlanned(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		refuse := func(code string, spec batch.Spec) {
			t.Helper()
			s.refusedWith(code)(s.Stage(t.Context(), spec, batch.ItemsOf(price("A", "12"))))
		}
		refuse(batch.CodeTimePassed, s.inHours(0))
		refuse("out_of_range", s.inHours(11*366*24))
		soon := s.inHours(1)
		both, upsert := soon, soon
		both.EndsAt, upsert.Mode = soon.EffectiveAt, batch.Upsert
		refuse("sale_or_plan", both)
		refuse("not_plannable", upsert)

		s.submit(soon, price("A", "12"), price("C", "12"))
		s.wantRows(s.stage(soon, price("A", "13"), set("B", catalog.FieldName, "New"), set("C", catalog.FieldWeight, "3")),
			"invalid plan_clash", "invalid not_plannable", "changed")
		s.wantRows(s.stage(ada, inDollars("A")), "invalid currency_in_plan")

		waited := s.stage(s.inHours(2), price("B", "12"))
		s.bringForward(waited, 1)
		s.refusedWith(batch.CodeTimePassed)(s.Apply(t.Context(), waited.ID, confirmed))

		testserver.Must(t, s.db.Exec("INSERT INTO shelflife_lifetime_records (longest_ttl, local_lag, format, used_until, needed_until) VALUES (1, 1, 'v1', ?, ?)",
			soon.EffectiveAt, soon.EffectiveAt).Error)
		refuse("upgrade_in_progress", s.inHours(3))
	})
}

func TestADraftIsGivenATime(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(s.inHours(1), price("B", "8"))
		draft := s.stage(grace, price("A", "12"), price("B", "10"), price("C", "10"))
		s.wantRows(draft, "changed", "unchanged", "unchanged")
		s.refusedWith(batch.CodeTimePassed)(s.Reschedule(t.Context(), draft.ID, s.inHours(-1).EffectiveAt))

		// By then B will cost 8, so 10 is a change.
		later := s.must(s.Reschedule(t.Context(), draft.ID, s.inHours(2).EffectiveAt))
		s.wantRows(later, "changed", "changed", "unchanged")
		s.wantState(draft, batch.Discarded)
		atOnce := s.must(s.Reschedule(t.Context(), later.ID, nil))
		s.wantRows(atOnce, "changed", "unchanged", "unchanged")

		s.submit(ada, price("A", "11"))
		s.refusedWith(batch.CodeStale)(s.Reschedule(t.Context(), atOnce.ID, s.inHours(2).EffectiveAt))
		s.refusedWith("not_plannable")(s.Reschedule(t.Context(), s.stage(ada, set("A", catalog.FieldName, "New")).ID, s.inHours(2).EffectiveAt))
	})
}

func TestAPlanIsApprovedOnceAndBeforeItsTime(t *testing.T) {
	eachCarefulShop(t, func(s *shop) {
		plan := s.approve(s.submit(s.inHours(1), price("A", "12"), price("B", "12")))
		s.wantState(s.cancel(plan, 2), batch.Applied)
		forgotten := s.submit(s.inHours(1), price("C", "12"))
		s.bringForward(plan, 1)
		s.bringForward(forgotten, 1)
		s.storePlans()
		testserver.Must(s.t, s.StopOverdue(s.t.Context()))
		s.wantState(forgotten, batch.Failed)
		s.wantProducts("A 12.00 v3", "B 10.00 v3", "C 10.00 v1")
	})
}
