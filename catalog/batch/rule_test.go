package batch_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const cny catalog.Currency = "CNY"

func TestPriceRules(t *testing.T) {
	for _, tt := range []struct {
		from catalog.Amount
		rule batch.PriceRule
		want string
	}{
		{999, batch.PriceRule{Op: batch.RaisePercent, Value: "2"}, "10.19"},
		{105, batch.PriceRule{Op: batch.LowerPercent, Value: "10%"}, "0.95"},
		{1000, batch.PriceRule{Op: batch.LowerPercent, Value: "100"}, "0.00"},
		{1000, batch.PriceRule{Op: batch.SetPrice, Value: "4.85"}, "4.85"},
		{1000, batch.PriceRule{Op: batch.RaiseAmount, Value: "0.1"}, "10.10"},
		{1000, batch.PriceRule{Op: batch.LowerPercent, Value: "15", Ending: ".99"}, "8.99"},
		{1048, batch.PriceRule{Ending: ".99"}, "9.99"},
		{1049, batch.PriceRule{Ending: "0.99"}, "10.99"},
		{1000, batch.PriceRule{Ending: ".99", Rounding: batch.Up}, "10.99"},
		{1098, batch.PriceRule{Ending: ".99", Rounding: batch.Down}, "9.99"},
		{50, batch.PriceRule{Ending: ".99", Rounding: batch.Down}, "0.99"},
		{2600, batch.PriceRule{Ending: "9.90"}, "29.90"},
		{1250, batch.PriceRule{Ending: ".00"}, "13.00"},
		{1000, batch.PriceRule{Op: batch.LowerAmount, Value: "10.01", Ending: ".99"}, "price negative"},
		{1000, batch.PriceRule{Op: batch.LowerPercent, Value: "100.01"}, "value out_of_range"},
		{1000, batch.PriceRule{Op: batch.RaisePercent, Value: "-5"}, "value negative"},
		{1000, batch.PriceRule{Op: batch.SetPrice, Value: "1.999"}, "price too_many_decimals"},
		{1000, batch.PriceRule{Ending: "x"}, "ending not_a_number"},
		{1000, batch.PriceRule{Op: "double"}, "op unknown_choice"},
		{catalog.MaxAmount, batch.PriceRule{Op: batch.RaisePercent, Value: "9999.9999"}, "price out_of_range"},
	} {
		amount, err := tt.rule.Reprice(tt.from, cny)
		got := cny.Format(amount)
		for _, p := range problem.All(err) {
			got = p.Field + " " + p.Code
		}
		if got != tt.want {
			t.Errorf("%d with %+v gives %s, want %s", tt.from, tt.rule, got, tt.want)
		}
	}
}

func TestPercentagesRoundHalfUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.Int64Range(0, 1e14).Draw(t, "from")
		percent := fmt.Sprintf("%d.%02d", rapid.IntRange(0, 99).Draw(t, "whole"), rapid.IntRange(0, 99).Draw(t, "hundredths"))
		op := rapid.SampledFrom([]batch.Op{batch.RaisePercent, batch.LowerPercent}).Draw(t, "op")

		exact, _ := new(big.Rat).SetString(percent)
		if op == batch.LowerPercent {
			exact.Neg(exact)
		}
		exact.Add(exact, big.NewRat(100, 1)).Mul(exact, big.NewRat(from, 100))
		// FloatString rounds halves away from zero.
		if got, err := (batch.PriceRule{Op: op, Value: percent}).Reprice(catalog.Amount(from), cny); err != nil || fmt.Sprint(got) != exact.FloatString(0) {
			t.Fatalf("got %d, %v; exactly it is %s", got, err, exact.FloatString(6))
		}
	})
}

func TestEndingsTakeTheDocumentedNeighbour(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := catalog.Amount(rapid.Int64Range(0, 5000).Draw(t, "from"))
		rule := batch.PriceRule{
			Ending:   rapid.StringMatching(`[1-9]?\.[0-9]{2}`).Draw(t, "ending"),
			Rounding: rapid.SampledFrom([]batch.Rounding{batch.Nearest, batch.Up, batch.Down}).Draw(t, "rounding"),
		}
		below, above := from, from
		for below >= 0 && !strings.HasSuffix(cny.Format(below), rule.Ending) {
			below--
		}
		for !strings.HasSuffix(cny.Format(above), rule.Ending) {
			above++
		}
		want := above
		if below >= 0 && (rule.Rounding == batch.Down || rule.Rounding == batch.Nearest && from-below < above-from) {
			want = below
		}
		if got, err := rule.Reprice(from, cny); err != nil || got != want {
			t.Fatalf("got %d, %v; want %d", got, err, want)
		}
	})
}

func TestARuleOverAFilterReachesEveryPage(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s, mugs := newShop(t, db), catalog.Filter{Search: "MUG-"}
		testserver.Must(t, s.products.Seed(t.Context(), 500, nil))
		rule := batch.Rule{Price: batch.PriceRule{Op: batch.RaiseAmount, Value: "1"}, Set: catalog.Patch{catalog.FieldCampaignTag: "mugs"}}
		if most := s.must(s.StageRule(t.Context(), ada, batch.Selection{Filter: &mugs, Except: []int64{21, 2}}, rule)); most.Changed != 24 {
			t.Errorf("with one left out, %d change", most.Changed)
		}
		done := s.apply(s.must(s.StageRule(t.Context(), ada, batch.Selection{Filter: &mugs}, rule)), batch.Options{})
		if done.Changed != 25 {
			t.Errorf("%d changed, want 25", done.Changed)
		}
		for _, got := range s.all() {
			want := catalog.Sample(got.ID)
			if strings.HasPrefix(want.SKU, "MUG-") {
				want.Price, want.CampaignTag = want.Price+100, "mugs"
			}
			if got.Values != want {
				t.Fatalf("product %d differs in %s", got.ID, got.Diff(want))
			}
		}
		s.refusedWith("empty_rule")(s.StageRule(t.Context(), ada, batch.Selection{Filter: &mugs}, batch.Rule{}))
	})
}
