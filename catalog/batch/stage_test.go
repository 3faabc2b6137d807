package batch_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestPreviewSortsRowsAndChangesNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		draft := s.stage(ada,
			price("a", "12.5"), price("B", "10.00"), price("C", "1.999"), price("nope", "1"),
			batch.Item{ID: 99}, batch.Item{ID: 2, SKU: "C"}, batch.Item{},
			batch.Item{Line: 40, SKU: strings.Repeat("\xff", 500), Problem: problem.Invalid("damaged", "This cannot be empty.")})
		s.wantRows(draft, "changed", "unchanged", "invalid too_many_decimals", "unmatched product_not_found",
			"unmatched product_not_found", "invalid sku_mismatch", "invalid required", "invalid damaged")
		if want := (batch.Counts{Changed: 1, Unchanged: 1, Unmatched: 2, Invalid: 4}); draft.Counts != want || draft.State != batch.Draft {
			t.Errorf("the draft is %s with %+v", draft.State, draft.Counts)
		}
		rows := s.rows(draft)
		if percent, _ := rows[0].PercentChange(); rows[0].Old.Price != 1000 || rows[0].New.Price != 1250 || percent != 25 || rows[7].Line != 40 {
			t.Errorf("rows are %+v", rows)
		}
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1")
	})
}

func TestSKUsMatchWholeAndZerosGetAHint(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(with(batch.Create), named(0, "416242"), named(0, "416242-L"), named(0, "0017"))
		done := s.apply(s.stage(ada, price("416242", "11"), price("17", "11")), batch.Options{SkipErrors: true})
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v1", "416242 11.00 v2", "416242-L 10.00 v1", "0017 10.00 v1")
		s.wantRows(done, "changed", "unmatched product_not_found")
		if hint := s.rows(done)[1].Problems[0].Error(); !strings.Contains(hint, "“0017”") || !strings.Contains(hint, "leading zeros") {
			t.Errorf("the hint is %q", hint)
		}
	})
}

func TestAProductNamedTwice(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		byID := batch.Item{ID: 1, Set: catalog.Patch{catalog.FieldPrice: "11.00"}}
		draft := s.stage(with(batch.Upsert), price("A", "11"), price("B", "10"), byID, price("B", "12"),
			named(0, "new"), named(0, "new"), named(7, "other"), named(8, "OTHER"))
		s.wantRows(draft, "changed", "invalid duplicate_product", "repeated", "invalid duplicate_product",
			"created", "repeated", "invalid duplicate_product", "invalid duplicate_product")
		if text := s.rows(draft)[1].Problems[0].Error(); !strings.Contains(text, "Lines 2 and 4") {
			t.Errorf("the problem is %q", text)
		}
		s.apply(draft, batch.Options{SkipErrors: true})
		s.wantProducts("A 11.00 v2", "B 10.00 v1", "C 10.00 v1", "new 10.00 v1")
	})
}

func TestGuards(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		s.submit(ada, set("C", catalog.FieldFloorPrice, "9"))
		for _, tt := range []struct {
			item batch.Item
			want batch.Guards
		}{
			{price("A", "15.00"), 0},
			{price("A", "5.00"), 0},
			{price("A", "15.01"), batch.LargeChange},
			{price("A", "4.99"), batch.LargeChange},
			{price("A", "0"), batch.ZeroPrice},
			{price("C", "9.00"), 0},
			{price("C", "8.99"), batch.BelowFloor},
			{set("A", catalog.FieldFloorPrice, "10.01"), batch.BelowFloor},
			{batch.Item{SKU: "A", Set: catalog.Patch{catalog.FieldCurrency: "USD", catalog.FieldPrice: "10"}}, batch.LargeChange},
		} {
			if got := s.rows(s.stage(ada, tt.item))[0].Guards; got != tt.want {
				t.Errorf("%+v has guards %b, want %b", tt.item, got, tt.want)
			}
		}

		draft := s.stage(ada, price("A", "0"), price("B", "11"))
		s.refusedWith(batch.CodeConfirm)(s.Apply(t.Context(), draft.ID, batch.Options{SkipErrors: true}))
		s.wantProducts("A 10.00 v1", "B 10.00 v1", "C 10.00 v2")
		s.apply(draft, confirmed)
		s.wantProducts("A 0.00 v2", "B 11.00 v2", "C 10.00 v2")
	})
}

func TestAStreamThatBreaksLeavesNothing(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		broken := errors.New("the upload broke off")
		_, err := s.Stage(t.Context(), ada, func(yield func(batch.Item, error) bool) {
			for range 501 {
				yield(price("A", "11"), nil)
			}
			yield(batch.Item{}, broken)
		})
		if !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
		s.wantRows(batch.Batch{ID: 2})
		s.refusedWith("batch_discarded")(s.Apply(t.Context(), 2, confirmed))
	})
}

func TestSizeLimits(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		rule := batch.Rule{Set: catalog.Patch{catalog.FieldWeight: "1"}}
		s.refusedWith("too_many_rows")(s.StageRule(t.Context(), ada, batch.Selection{IDs: make([]int64, s.MaxRows()+1)}, rule))
		s.refusedWith("no_items")(s.StageRule(t.Context(), ada, batch.Selection{}, rule))
	})
}

// Together these are larger than MariaDB's default max_allowed_packet.
func TestManyProductsWithTheLargestAttributes(t *testing.T) {
	t.Parallel()
	s := newShop(t, testserver.MariaDB(t))
	attributes := `{"a":"` + strings.Repeat("x", catalog.MaxAttributesBytes-8) + `"}`
	items := make([]batch.Item, 270)
	for i := range items {
		items[i] = named(0, strconv.Itoa(i))
		items[i].Set[catalog.FieldAttributes] = attributes
	}
	if done := s.submit(with(batch.Create), items...); done.Created != 270 || s.product("269").Attributes != attributes {
		t.Errorf("created %d", done.Created)
	}
}

func TestPruneKeepsHistory(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		old := s.stage(ada, price("A", "11"))
		cutoff := old.TouchedAt.Add(time.Microsecond)
		recent := s.stage(ada, price("A", "12"))
		testserver.Must(t, s.Prune(t.Context(), cutoff))
		s.wantRows(old)
		s.refusedWith("batch_not_found")(s.Get(t.Context(), old.ID))
		left, err := s.List(t.Context(), batch.Query{Limit: 10})
		if err != nil || !slices.EqualFunc(left, []int64{recent.ID, 1}, func(b batch.Batch, id int64) bool { return b.ID == id }) {
			t.Errorf("left %+v, %v", left, err)
		}
	})
}
