package batch

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
)

// A sale or a plan is staged against today's regular price. If a planned change
// replaces that price first, the real difference is another, and whoever decides
// must be told. It is not stored with the rows, since plans come and go.

// PlannedFirst picks the batch's rows whose regular price a planned change will
// replace before the batch's own start.
func (b Batch) PlannedFirst() RowFilter {
	return RowFilter{Outcomes: Effective(), fields: catalog.FieldPrice, repricedBy: b.Period().StartsAt}
}

// CountPlannedFirst counts those rows, for a sale or a plan that is yet to be applied.
func (s *Store) CountPlannedFirst(ctx context.Context, b Batch) (int, error) {
	if b.Kind != SalePlan && b.Kind != PlannedEdit || !b.State.Pending() && b.State != AwaitingApproval {
		return 0, nil
	}
	// With no such plan at all, the rows need not be read.
	first, err := s.Plans(ctx, 1)
	if err != nil || len(first) == 0 || first[0].EffectiveAt.After(b.Period().StartsAt) {
		return 0, err
	}
	var count int64
	err = b.PlannedFirst().in(s.db.WithContext(ctx), b.ID).Count(&count).Error
	return int(count), err
}

// PricesAtStart returns the regular prices of the rows' products at the batch's
// start, by product, where they differ from today's.
func (s *Store) PricesAtStart(ctx context.Context, b Batch, rows []Row) (map[int64]catalog.Amount, error) {
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ProductID
	}
	products, err := s.products.ByIDs(ctx, ids)
	prices := map[int64]catalog.Amount{}
	for id, product := range products {
		if then := product.RegularAt(b.Period().StartsAt).Price; then != product.Price {
			prices[id] = then
		}
	}
	return prices, err
}
