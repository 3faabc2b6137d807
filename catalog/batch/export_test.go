package batch

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// ApplyChunk is how many rows are applied between reports of progress.
const ApplyChunk = applyChunk

// Sweep gives up on every batch in hand, as Run would after staleAfter of silence.
func (s *Store) Sweep(ctx context.Context) error { return s.failStale(ctx, s.db.Now().Add(time.Hour)) }

// Reprice applies the rule to one price.
func (r PriceRule) Reprice(price catalog.Amount, currency catalog.Currency) (catalog.Amount, error) {
	compiled, err := r.compile()
	if err != nil {
		return 0, err
	}
	price, fault := compiled.reprice(price, currency)
	if fault != nil {
		return 0, fault
	}
	return price, nil
}
