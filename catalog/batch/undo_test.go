package batch_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestUndoLeavesRowsEditedSince(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		mistake := s.submit(with(batch.Upsert), price("A", "0.10"), price("B", "0.10"), price("C", "0.10"), named(0, "D"))
		s.submit(grace, set("A", catalog.FieldDescription, "edited since"), price("B", "0.20"))
		s.undo(s.submit(ada, price("C", "5")))

		undo := s.undo(mistake) // a hundredfold rise, and no guard
		s.wantRows(undo, "changed", "conflict edited_since", "changed", "changed")
		s.wantProblem(undo, 1, "price: grace changed this to “0.20” at ")
		s.wantProducts("A 10.00 v4", "B 0.20 v3", "C 10.00 v5", "D 10.00 v2")
		if got := s.product("A").Description; got != "edited since" {
			t.Errorf("A's description is %q", got)
		}
		if s.product("D").Status != catalog.Withdrawn || s.must(s.Get(t.Context(), mistake.ID)).UndoneBy != undo.ID {
			t.Error("D is still on sale, or the batch does not know of its undo")
		}
		if again := s.undo(mistake); again.Total() != 0 {
			t.Errorf("a second undo changed %d products", again.Total())
		}
		s.refusedWith("batch_not_applied")(s.StageUndo(t.Context(), ada, s.stage(ada, price("A", "11")).ID))
	})
}

func TestUndoDoesNotTakeBackASKUThatIsInUse(t *testing.T) {
	eachShop(t, func(_ *testing.T, s *shop) {
		rename := s.submit(ada, set("A", catalog.FieldSKU, "Z"))
		s.submit(with(batch.Create), named(0, "a"))
		s.wantRows(s.undo(rename), "conflict sku_taken")
	})
}

func TestStandingFollowsUndosOfUndos(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		cut := s.submit(ada, price("A", "8"), price("B", "8"))
		want := func(standing batch.Standing) {
			t.Helper()
			listed, err := s.List(t.Context(), batch.Query{Before: cut.ID + 1, Limit: 1})
			testserver.Must(t, err)
			if got := s.must(s.Get(t.Context(), cut.ID)).Standing; got != standing || listed[0].Standing != standing {
				t.Errorf("the batch is %q, listed as %q, want %q", got, listed[0].Standing, standing)
			}
		}
		want(batch.InForce)
		undo := s.undo(cut)
		want(batch.Undone)
		s.undo(undo)
		want(batch.InForceAgain)
		later := s.submit(grace, price("B", "9"))
		partial := s.undo(cut)
		want(batch.PartlyUndone)
		s.undo(later)
		s.undo(cut)
		want(batch.Undone)
		s.undo(partial)
		want(batch.PartlyUndone)
	})
}

func TestALoadThatWasUndoneLoadsAgain(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, set("A", catalog.FieldStatus, "withdrawn"))
		s.undo(s.submit(ada, set("A", catalog.FieldStatus, "on_sale")))
		mistaken := named(0, "D")
		mistaken.Set[catalog.FieldCampaignTag] = "wrong column"
		s.undo(s.submit(with(batch.Upsert), mistaken))

		for _, currency := range []catalog.Currency{"CNY", "USD", "JPY"} {
			spec := with(batch.Upsert)
			spec.Currency = string(currency)
			load := s.apply(s.stage(spec, named(0, "A"), named(0, "D")), batch.Options{})
			want := catalog.Blank()
			want.SKU, want.Name, want.Currency = "D", "Product D", currency
			want.Price, _ = currency.Parse("10")
			if d := s.product("D"); d.Values != want || d.ID != 4 || s.product("A").Status != catalog.Withdrawn {
				t.Fatalf("in %s, D is %+v and A is %s", currency, d, s.product("A").Status)
			}
			s.undo(load)
		}
	})
}

// The first release undoes a row only if it finds this digest.
func TestTheDigestIsThatOfTheFirstRelease(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.SQLite(t))
	s.submit(with(batch.Create), batch.Item{SKU: "MUG-1", Set: catalog.Patch{catalog.FieldName: "Mug", catalog.FieldPrice: "10"}})
	const stored = 7207777898729580455 // migrations/testdata/0081-sqlite.sql
	if got := s.rows(s.stage(ada, price("MUG-1", "24.50")))[0].Digest; got != stored {
		t.Errorf("the digest is %d, want %d", got, stored)
	}
}

func drawPatch(t *rapid.T, id int64) catalog.Patch {
	word := rapid.StringMatching(`[a-cA-C'"%\\货😀]{1,6}`)
	patch := catalog.Patch{}
	for field := range catalog.Fields(rapid.Uint16().Draw(t, "fields")).Each() {
		patch[field] = map[catalog.Fields]*rapid.Generator[string]{
			catalog.FieldSKU:         rapid.Map(word, func(w string) string { return string(rune('0'+id)) + w }),
			catalog.FieldName:        word,
			catalog.FieldDescription: rapid.OneOf(rapid.Just(""), word),
			catalog.FieldPrice:       rapid.StringMatching(`[0-9]{1,9}`),
			catalog.FieldCurrency:    rapid.SampledFrom([]string{"CNY", "JPY", "KWD"}),
			catalog.FieldFloorPrice:  rapid.StringMatching(`[0-9]{0,3}`),
			catalog.FieldCampaignTag: rapid.OneOf(rapid.Just(""), word),
			catalog.FieldWeight:      rapid.StringMatching(`[0-9]`),
			catalog.FieldFlashSale:   rapid.SampledFrom([]string{"true", "false"}),
			catalog.FieldAttributes:  rapid.SampledFrom([]string{"", `{"b":1.0,"a":[]}`, `{"a":2}`}),
			catalog.FieldStatus:      rapid.SampledFrom([]string{"on_sale", "withdrawn"}),
			catalog.FieldCost:        rapid.StringMatching(`[0-9]{0,3}`),
		}[field].Draw(t, field.String())
	}
	if patch.Fields().Has(catalog.FieldCurrency) {
		patch[catalog.FieldPrice], patch[catalog.FieldFloorPrice], patch[catalog.FieldCost] = "7", "3", "2"
	}
	return patch
}

// randomBatches makes one or two batches that may change any field of A, B and C.
func randomBatches() *rapid.Generator[[][]batch.Item] {
	item := rapid.Custom(func(t *rapid.T) batch.Item {
		id := rapid.Int64Range(1, 3).Draw(t, "id")
		return batch.Item{ID: id, Set: drawPatch(t, id)}
	})
	return rapid.SliceOfN(rapid.SliceOfNDistinct(item, 1, 3, func(item batch.Item) int64 { return item.ID }), 1, 2)
}

// checkUndo applies batches and undoes them, last first.
func (s *shop) checkUndo(batches [][]batch.Item) error {
	before := s.all()
	var done []batch.Batch
	for _, items := range batches {
		done = append(done, s.submit(ada, items...))
	}
	for _, b := range slices.Backward(done) {
		s.undo(b)
	}
	for i, after := range s.all() {
		if after.Values != before[i].Values {
			return fmt.Errorf("was %+v\nnow %+v", before[i].Values, after.Values)
		}
	}
	return nil
}

func TestUndoingInReverseRestoresEveryValue(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		for seed := range 5 {
			testserver.Must(t, s.checkUndo(randomBatches().Example(seed)))
			s.submit(ada, randomBatches().Example(seed)[0]...) // so that there are varied values to restore
		}
		if s.db.IsSQLite() {
			return // a hundred more rounds take it most of a minute under the race detector
		}
		rapid.Check(t, func(t *rapid.T) {
			if err := s.checkUndo(randomBatches().Draw(t, "batches")); err != nil {
				t.Fatal(err)
			}
		})
	})
}
