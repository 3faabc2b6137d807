package sales

import (
	"slices"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
)

// onTimeline returns the sales with, among them, each planned change as a sale that never ends.
func (l Listing) onTimeline() []sale.Sale {
	if len(l.Plans) == 0 {
		return l.Sales
	}
	all := slices.Clone(l.Sales)
	for _, plan := range l.Plans {
		all = append(all, sale.Sale{ID: plan.ID, Name: plan.Name, Actor: plan.Actor, Products: plan.Products, Period: catalog.Period{StartsAt: plan.EffectiveAt}})
	}
	slices.SortStableFunc(all, func(a, b sale.Sale) int { return a.StartsAt.Compare(b.StartsAt) })
	return all
}

// plan finds the planned change with an id. Sales and plans both take theirs from batches.
func (l Listing) plan(id int64) (batch.Plan, bool) {
	if i := slices.IndexFunc(l.Plans, func(p batch.Plan) bool { return p.ID == id }); i >= 0 {
		return l.Plans[i], true
	}
	return batch.Plan{}, false
}
