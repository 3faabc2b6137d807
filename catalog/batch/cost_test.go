package batch_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func cost(sku, text string) batch.Item { return set(sku, catalog.FieldCost, text) }

func (s *shop) stageMargin(rule batch.PriceRule, ids ...int64) (batch.Batch, error) {
	rule.Op = batch.SetMargin
	return s.StageRule(s.t.Context(), ada, batch.Selection{IDs: ids}, batch.Rule{Price: rule})
}

func TestAMarginSetsThePriceFromTheCost(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, cost("A", "6.01"), cost("B", "9999999999999.99"))
		for rule, want := range map[batch.PriceRule]string{
			{Value: "0"}:                 "6.01",
			{Value: "50%"}:               "12.02",
			{Value: "60"}:                "15.03", // from 15.025
			{Value: "33.3333"}:           "9.01",  // from 9.014995
			{Value: "40", Ending: ".99"}: "9.99",
			{Value: "40", Ending: ".99", Rounding: batch.Up}: "10.99",
		} {
			if got := s.rows(s.must(s.stageMargin(rule, 1)))[0].New.PriceText(); got != want {
				t.Errorf("%+v gives %s, want %s", rule, got, want)
			}
		}
		s.wantRows(s.must(s.stageMargin(batch.PriceRule{Value: "99.9999"}, 1, 2, 3)), "changed", "invalid out_of_range", "invalid cost_missing")
		for value, code := range map[string]string{"100": "out_of_range", "250": "out_of_range", "-5": "negative", "": "required", "half": "not_a_number"} {
			s.refusedWith(code)(s.stageMargin(batch.PriceRule{Value: value}, 1))
		}
	})
}

func TestAPriceUnderCostAlwaysNeedsConfirmation(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		tomorrow := ada
		tomorrow.StartsAt = new(s.db.Now().Add(24 * time.Hour))
		s.submit(ada, cost("A", "8"), cost("C", "11"))
		s.submit(tomorrow, price("B", "7"))
		for name, c := range map[string]struct {
			spec    batch.Spec
			item    batch.Item
			warning string
		}{
			"a price":                {ada, price("A", "7.99"), "7.99 is under the cost, 8.00"},
			"a price at cost":        {ada, price("A", "8"), ""},
			"a sale":                 {tomorrow, price("A", "7.99"), "7.99 is under the cost, 8.00"},
			"a cost":                 {ada, cost("A", "10.01"), "10.00 is under the cost, 10.01"},
			"a cost above a sale":    {ada, cost("B", "7.01"), "planned price of the product is under the cost, 7.01"},
			"a cost at a sale":       {ada, cost("B", "7"), ""},
			"another field":          {ada, set("C", catalog.FieldWeight, "3"), ""},
			"a sale of another kind": {tomorrow, set("C", catalog.FieldWeight, "3"), ""},
		} {
			_, err := s.Vet(t.Context(), s.stage(c.spec, c.item), batch.Options{})
			if (err == nil) != (c.warning == "") || err != nil && !strings.Contains(err.Error(), c.warning) {
				t.Errorf("%s: got %v, want %q", name, err, c.warning)
			}
		}

		draft := s.stage(ada, price("A", "9"))
		s.submit(grace, cost("A", "9.50"))
		s.refusedWith(batch.CodeStale)(s.Apply(t.Context(), draft.ID, confirmed))
	})
}

func TestACostKeepsItsMeaning(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		inDollars := batch.Item{SKU: "A", Set: catalog.Patch{catalog.FieldCurrency: "USD", catalog.FieldPrice: "2"}}
		repriced, waiting := s.submit(ada, price("A", "11")), s.stage(ada, inDollars)
		costed := s.submit(ada, cost("A", "6"))
		s.refusedWith(batch.CodeStale)(s.Apply(t.Context(), waiting.ID, confirmed))
		s.wantProblem(s.stage(ada, inDollars), 0, "cost: The currency changes to USD")

		if s.undo(repriced); s.product("A").Price != 1000 || s.product("A").Cost != 600 {
			t.Errorf("undoing the price left %+v", s.product("A").Values)
		}
		if s.undo(costed); s.product("A").Cost != 0 {
			t.Errorf("undoing the cost left %+v", s.product("A").Values)
		}
		s.wantRows(s.stage(ada, cost("B", "1"), cost("B", "2")), "invalid duplicate_product", "invalid duplicate_product")
	})
}

func TestAViewerLearnsNothingFromAGuardAndSpoilsNoDraft(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		viewer := catalog.WithHidden(t.Context(), catalog.FieldsWith(catalog.Private))
		draft := s.stage(ada, cost("A", "12"), batch.Item{SKU: "B", Set: catalog.Patch{catalog.FieldCost: "6", catalog.FieldPrice: "1"}})
		s.submit(grace, set("A", catalog.FieldWeight, "3")) // so the viewer's preview stages that row again

		seen := s.must(s.Recheck(viewer, draft.ID))
		rows, err := s.Rows(viewer, draft.ID, batch.RowFilter{Guarded: true}, 0, 10)
		testserver.Must(t, err)
		counts, err := s.CountGuards(viewer, draft.ID)
		testserver.Must(t, err)
		if seen.Guarded != 1 || len(rows) != 1 || rows[0].Guards != batch.LargeChange || rows[0].New.Cost != 0 || counts.Of(batch.BelowCost) != 0 {
			t.Errorf("a viewer gets %d guarded rows: %+v, %+v", seen.Guarded, rows, counts)
		}

		if applied := s.apply(draft, confirmed); applied.Guarded != 2 || s.product("A").Cost != 1200 {
			t.Errorf("an editor gets %d guarded rows, and %+v", applied.Guarded, s.product("A").Values)
		}
		if ids, err := s.products.IDs(t.Context(), catalog.Filter{BatchID: draft.ID}, -1); !slices.Equal(ids, []int64{1, 2}) {
			t.Errorf("the batch's products are %v, %v", ids, err)
		}
	})
}
