package publish

import (
	"context"
	"slices"
)

// announce makes every instance drop its local copies, if publish now is about to
// replace an entry for a reason that the change log does not show: plain SQL, a
// restore or another client's write. An entry that a batch outdated is in the log.
//
// It comes before the refresh. Otherwise, after a crash between the two, a look would
// find the new entry and state a time while copies of the old one still last.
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
