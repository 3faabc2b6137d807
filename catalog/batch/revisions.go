package batch

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// revisions are changes to one product, newest first.
type revisions []Revision

// at rolls a product back to an earlier version, as the sale showed it.
//
// Plain SQL leaves no revision. Where it seems to have been at work, nothing
// says whether that was before or after the version was read, so those fields
// are unknown.
func (rs revisions) at(version int64, product catalog.Listing, saleID int64) (then snapshot, unknown catalog.Fields) {
	regular, offer := product.Values, snapshotOf(product, saleID)
	if version == product.Version && len(rs) == 0 {
		return offer, 0
	}
	var recorded catalog.Fields
	missing := product.Version - version
	for _, r := range rs {
		switch {
		case r.Version > product.Version, r.Version < version:
		case r.Version == version:
			recorded = (catalog.EveryField()&^catalog.FieldsWith(catalog.Long) | r.Fields) &^ r.NewOffer
			unknown = regular.Diff(r.New) & recorded
		case r.Batch.Kind == Edit:
			regular = regular.With(r.Fields, r.Old)
			missing--
		case r.Batch.offersID() == saleID:
			offer = r.before()
			missing--
		default:
			missing--
		}
	}
	if missing != 0 {
		unknown |= catalog.EveryField() &^ recorded
	}
	return snapshot{regular.With(offer.offer, offer.Values), offer.offer}, unknown
}

// creationUndone reports whether the product is withdrawn only because the batch
// that created it was undone. rs are all its changes of status.
func (rs revisions) creationUndone() bool {
	for len(rs) > 0 && rs[0].New.Status == catalog.Withdrawn {
		undone := slices.IndexFunc(rs, func(r Revision) bool { return r.BatchID == rs[0].Batch.UndoOf })
		if undone < 0 {
			return false
		}
		if rs[undone].Outcome == Created {
			return true
		}
		rs = rs[undone+1:] // the undo brought back what came before that
	}
	return false
}

// revisionsSince returns each product's revisions from the given version on.
func (s *Store) revisionsSince(ctx context.Context, since map[int64]int64) (map[int64]revisions, error) {
	products := map[int64][]int64{}
	for id, version := range since {
		products[version] = append(products[version], id)
	}
	var terms []string
	var args []any
	for _, version := range slices.Sorted(maps.Keys(products)) {
		terms, args = append(terms, "(r.product_id IN ? AND r.version >= ?)"), append(args, products[version], version)
	}
	if terms == nil {
		return map[int64]revisions{}, nil
	}
	return s.revisionsByProduct(ctx, "("+strings.Join(terms, " OR ")+")", args...)
}

func (s *Store) statusRevisions(ctx context.Context, ids []int64) (map[int64]revisions, error) {
	if len(ids) == 0 {
		return map[int64]revisions{}, nil
	}
	return s.revisionsByProduct(ctx, "r.product_id IN ? AND r.fields & ? <> 0", ids, int64(catalog.FieldStatus))
}

func (s *Store) revisionsByProduct(ctx context.Context, where string, args ...any) (map[int64]revisions, error) {
	all, err := s.findRevisions(ctx, -1, where, args...)
	byProduct := map[int64]revisions{}
	for _, r := range all {
		byProduct[r.ProductID] = append(byProduct[r.ProductID], r)
	}
	return byProduct, err
}

// findRevisions returns the applied rows, r, of batches, b, that match, latest
// version first. A negative limit means all.
func (s *Store) findRevisions(ctx context.Context, limit int, where string, args ...any) ([]Revision, error) {
	return s.findRows(ctx, []State{Applied, Visible}, "r.version DESC", limit, where, args...)
}

func (s *Store) findRows(ctx context.Context, states []State, order string, limit int, where string, args ...any) ([]Revision, error) {
	db := s.db.WithContext(ctx)
	var rows []Row
	// Starting from the batches, which are few, would read every row that they have.
	join := "FORCE INDEX (by_product) STRAIGHT_JOIN"
	if s.db.IsSQLite() {
		join = "CROSS JOIN"
	}
	err := db.Table("shelflife_batch_rows r").Select("r.*").Joins(join+" shelflife_batches b ON b.id = r.batch_id").
		Where("r.outcome IN ? AND b.state IN ?", Effective(), states).Where(where, args...).
		Order(order).Limit(limit).Find(&rows).Error
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	byID := map[int64]Batch{}
	for _, row := range rows {
		byID[row.BatchID] = Batch{}
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(byID)), stageChunk) {
		var batches []Batch
		if err := db.Find(&batches, ids).Error; err != nil {
			return nil, err
		}
		for _, b := range batches {
			byID[b.ID] = b
		}
	}
	found := make([]Revision, len(rows))
	for i, row := range rows {
		found[i] = Revision{Row: row, Batch: byID[row.BatchID]}
	}
	return found, nil
}

// RegularAt returns the regular values that one page of products had at a time, or are planned to have.
func (s *Store) RegularAt(ctx context.Context, products map[int64]catalog.Listing, at time.Time) (map[int64]catalog.Values, error) {
	values := make(map[int64]catalog.Values, len(products))
	for id, product := range products {
		values[id] = product.RegularAt(at)
	}
	later, err := s.findRevisions(ctx, -1, "r.product_id IN ? AND r.outcome = ? AND b.kind = ? AND COALESCE(b.effective_at, b.applied_at) > ?",
		slices.Collect(maps.Keys(products)), Changed, Edit, at)
	for _, r := range later {
		values[r.ProductID] = values[r.ProductID].With(r.Fields, r.Old)
	}
	return values, err
}
