package batch

import (
	"context"

	"github.com/shelflife/shelflife/catalog"
)

// Outline is what a list says of a batch beyond its counts.
type Outline struct {
	// SKU and Name are those of the product, if the batch changes only one.
	SKU, Name string
	// Withdrawn counts the products that the batch withdraws.
	Withdrawn int
}

// maxOutlinedRows keeps a list, which is polled, from reading large batches.
const maxOutlinedRows = 20_000

// Outlines returns the outlines of batches, by id, in at most two queries. That
// of a batch with more than 20,000 rows is empty.
func (s *Store) Outlines(ctx context.Context, batches []Batch) (map[int64]Outline, error) {
	var single, ofStatus []int64
	for _, b := range batches {
		if b.Rows() <= maxOutlinedRows && b.Total() == 1 {
			single = append(single, b.ID)
		}
		if b.Rows() <= maxOutlinedRows && b.Changed > 0 && b.Fields.Has(catalog.FieldStatus) {
			ofStatus = append(ofStatus, b.ID)
		}
	}
	var named, counted []struct {
		BatchID int64
		Outline
	}
	db := s.db.WithContext(ctx)
	if single != nil {
		err := db.Model(&Row{}).Select("batch_id, new_sku AS sku, new_name AS name").
			Where("batch_id IN ? AND outcome IN ?", single, Effective()).Scan(&named).Error
		if err != nil {
			return nil, err
		}
	}
	if ofStatus != nil {
		err := db.Model(&Row{}).Select("batch_id, COUNT(*) AS withdrawn").Group("batch_id").
			Where("batch_id IN ? AND outcome = ? AND new_status = ? AND old_status <> new_status", ofStatus, Changed, catalog.Withdrawn).Scan(&counted).Error
		if err != nil {
			return nil, err
		}
	}
	outlines := map[int64]Outline{}
	for _, row := range named {
		outlines[row.BatchID] = row.Outline
	}
	for _, row := range counted {
		outline := outlines[row.BatchID]
		outline.Withdrawn = row.Withdrawn
		outlines[row.BatchID] = outline
	}
	return outlines, nil
}

// GuardCounts says how many rows of a batch have each combination of guards.
type GuardCounts []struct {
	Guards Guards
	Size   int
}

// Of returns how many rows have any of guards.
func (counts GuardCounts) Of(guards Guards) (rows int) {
	for _, count := range counts {
		if count.Guards.Has(guards) {
			rows += count.Size
		}
	}
	return rows
}

// CountGuards counts a batch's guarded rows.
func (s *Store) CountGuards(ctx context.Context, batchID int64) (counts GuardCounts, err error) {
	err = RowFilter{Guarded: true}.in(s.db.WithContext(ctx), batchID).Select("guards, COUNT(*) AS size").Group("guards").Scan(&counts).Error
	for i := range counts {
		counts[i].Guards &^= hiddenGuards(ctx)
	}
	return counts, err
}
