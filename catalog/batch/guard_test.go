package batch_test

import (
	"errors"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
)

func TestAdvisoryGuardsBindOnlyWhenAskedTo(t *testing.T) {
	eachShop(t, func(t *testing.T, s *shop) {
		now := s.db.Now()
		s.submit(during(now, 5, 6), price("B", "9"))
		s.submit(ada, set("C", catalog.FieldStatus, "withdrawn"))
		rule := func(op batch.Op, ending string, rounding batch.Rounding) batch.Batch {
			price := batch.PriceRule{Op: op, Value: "1", Ending: ending, Rounding: rounding}
			return s.must(s.StageRule(t.Context(), ada, batch.Selection{IDs: []int64{1}}, batch.Rule{Price: price}))
		}
		for i, tt := range []struct {
			draft batch.Batch
			want  batch.Guards
		}{
			{s.stage(during(now, 0, 1), price("A", "10")), 0},
			{s.stage(during(now, 0, 1), price("A", "10.01")), batch.SaleAboveRegular},
			{s.stage(ada, price("B", "9")), 0},
			{s.stage(ada, price("B", "8.99")), batch.SaleAboveRegular},
			{rule(batch.RaisePercent, ".99", batch.Up), 0},
			{rule(batch.RaisePercent, ".99", batch.Nearest), batch.AgainstRule},
			{rule(batch.LowerPercent, ".50", batch.Up), batch.AgainstRule},
			{s.stage(during(now, -1, 1), price("A", "9")), batch.StartsInPast},
			{s.stage(during(now, 0, 1), price("C", "9")), batch.WithdrawnInSale},
		} {
			if row := s.rows(tt.draft)[0]; row.Guards != tt.want || (len(row.Warnings()) == 1) != (tt.want != 0) {
				t.Errorf("case %d has guards %b and warnings %v, want %b", i, row.Guards, row.Warnings(), tt.want)
			}
			_, lenient := s.Vet(t.Context(), tt.draft, batch.Options{})
			_, strict := s.Vet(t.Context(), tt.draft, batch.Options{StrictGuards: true})
			if lenient != nil || (strict != nil) != (tt.want != 0) {
				t.Errorf("case %d: %v, and strictly %v", i, lenient, strict)
			}
		}

		mixed := s.stage(ada, price("B", "8"), price("A", "0"))
		_, err := s.Apply(t.Context(), mixed.ID, batch.Options{})
		if refusal, _ := errors.AsType[*batch.Refusal](err); refusal == nil || refusal.Count != 1 || refusal.Rows[0].ProductID != 1 {
			t.Errorf("beside a binding guard: %v", err)
		}
		s.settings.StrictGuards = true
		s.refusedWith(batch.CodeConfirm)(s.Submit(t.Context(), ada, batch.Options{}, price("B", "8")))
	})
}
