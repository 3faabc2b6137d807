package publish

import (
	"context"
	"slices"
)

// announce tells local copies of entries that publish now is about to replace,
// unless the change log has told them. It has for an entry that is merely older
// than a batch. It has not for one that plain SQL, a restore or a stranger made wrong.
//
// This comes before the refresh, so that a crash between the two cannot let a look
// state a time that copies know nothing of.
func (p *Publisher) announce(ctx context.Context, rows []promiseRow, findings []finding) error {
	var between []int64
	for i, f := range findings {
		switch r := rows[i]; {
		case r.State != blocked:
		case f.verdict == outdated && (f.Version >= r.Version || r.Missed != 0):
			return p.changes.AnnounceReplacement(ctx)
		case f.verdict == unproven:
			between = append(between, r.ProductID)
		}
	}
	if len(between) == 0 {
		return nil
	}
	if logged, err := p.changes.HasLatest(ctx, slices.Compact(slices.Sorted(slices.Values(between)))); logged || err != nil {
		return err
	}
	return p.changes.AnnounceReplacement(ctx)
}
