package batch

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// ApplyChunk is how many rows are applied between reports of progress.
const ApplyChunk = applyChunk

// Sweep fails every batch that is being staged or applied, as Run would after staleAfter.
func (s *Store) Sweep(ctx context.Context) error { return s.failStale(ctx, s.db.Now().Add(time.Hour)) }

// Reprice applies the rule to one price.
func (r PriceRule) Reprice(price catalog.Amount, currency catalog.Currency) (catalog.Amount, error) {
	compiled, err := r.compile()
	if err != nil {
		return 0, err
	}
	price, fault := compiled.reprice(catalog.Values{Price: price, Currency: currency})
	if fault != nil {
		return 0, fault
	}
	return price, nil
}

// StopOverdue is the part of a round of Run that looks after requests for approval.
func (s *Store) StopOverdue(ctx context.Context) error { return s.stopOverdue(ctx) }

// StoreDuePlans is one round of RunPlans.
func (s *Store) StoreDuePlans(ctx context.Context) error { return s.storeDuePlans(ctx) }
