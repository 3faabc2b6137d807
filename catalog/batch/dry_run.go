package batch

import (
	"context"
	"slices"

	"github.com/shelflife/shelflife/catalog"
)

// DryRun returns the row that Stage would make of each item, and stores nothing.
// Of two items that contradict each other, it faults only the later.
func (s *Store) DryRun(ctx context.Context, spec Spec, items []Item) ([]Row, error) {
	b, err := spec.header(s.db.Now())
	if err != nil {
		return nil, err
	}
	if err := s.storeDuePlans(ctx); err != nil {
		return nil, err
	}
	st := newStager(s, b, spec)
	var rows []Row
	for chunk := range slices.Chunk(items, stageChunk) {
		made, err := st.rowsOf(ctx, chunk)
		if err != nil {
			return nil, err
		}
		rows = append(rows, made...)
	}
	return rows, nil
}

// WithdrawnBy returns the source of the batch that withdrew each of the products,
// for those that are withdrawn by a batch.
func (s *Store) WithdrawnBy(ctx context.Context, ids []int64) (map[int64]Source, error) {
	history, err := s.statusRevisions(ctx, ids)
	sources := map[int64]Source{}
	for id, changes := range history {
		if latest := changes[0]; latest.New.Status == catalog.Withdrawn {
			sources[id] = latest.Batch.Source
		}
	}
	return sources, err
}
