package batch_test

import (
	"maps"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestOutlinesAndGuardCounts(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		one := s.submit(ada, price("A", "10"), set("B", catalog.FieldStatus, "withdrawn"))
		mixed := s.submit(ada, set("A", catalog.FieldStatus, "withdrawn"), set("B", catalog.FieldStatus, "on_sale"))
		guarded := s.stage(ada, price("A", "0"), price("B", "99"), price("C", "98"))

		got, err := s.Outlines(t.Context(), []batch.Batch{one, mixed, guarded})
		testserver.Must(t, err)
		want := map[int64]batch.Outline{one.ID: {SKU: "B", Name: "Product B", Withdrawn: 1}, mixed.ID: {Withdrawn: 1}}
		if !maps.Equal(got, want) {
			t.Errorf("the outlines are %+v, want %+v", got, want)
		}

		counts, err := s.CountGuards(t.Context(), guarded.ID)
		testserver.Must(t, err)
		if counts.Of(batch.ZeroPrice) != 1 || counts.Of(batch.LargeChange) != 2 || counts.Of(batch.BelowFloor) != 0 {
			t.Errorf("the guards are %+v, want one zero price and two large changes", counts)
		}
	})
}
