package publish

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/batch"
)

// Standing is where the promise for one product of one batch stands.
type Standing struct {
	VisibleBy time.Time
	Confirmed bool
	// Missed is the time first promised, if it was not kept.
	Missed time.Time
	// Looked is false until Redis has answered a look. Cached says that a look
	// found an older entry, and Refreshed that publish now replaced it.
	Looked, Cached, Refreshed bool
}

func (r *promiseRow) standing() Standing {
	return Standing{
		VisibleBy: r.VisibleBy.time(), Confirmed: r.State == confirmed, Missed: r.Missed.time(),
		Looked: true, Cached: r.OldVersion != noVersion, Refreshed: r.Refreshed,
	}
}

// Row is one product's change, and when customers get it.
type Row struct {
	batch.Row
	Standing
}

// Rows returns a page of a batch's products, those with the latest time first.
// A batch that has been pruned has none.
func (p *Publisher) Rows(ctx context.Context, progress Progress, offset, limit int) ([]Row, error) {
	var rows []Row
	filter := batch.RowFilter{Outcomes: batch.Effective()}
	if offset < progress.Unlooked {
		unlooked, err := p.batches.Rows(ctx, progress.batchID, filter, progress.Total-progress.Unlooked+offset, limit)
		if err != nil {
			return nil, err
		}
		for _, change := range unlooked {
			rows = append(rows, Row{change, Standing{VisibleBy: progress.Ceiling}})
		}
	}

	db := p.db.WithContext(ctx).Model(&promiseRow{}).Where("batch_id = ?", progress.batchID).
		Order("visible_by DESC, product_id DESC").Session(&gorm.Session{})
	// Ids alone come from the index, so a deep page is as quick as the first.
	err := db.Offset(max(offset-progress.Unlooked, 0)).Limit(limit-len(rows)).Pluck("product_id", &filter.ProductIDs).Error
	if err != nil || len(filter.ProductIDs) == 0 {
		return rows, err
	}
	var looked []promiseRow
	if err := db.Where("product_id IN ?", filter.ProductIDs).Find(&looked).Error; err != nil {
		return nil, err
	}
	changes, err := p.batches.Rows(ctx, progress.batchID, filter, 0, limit)
	byProduct := make(map[int64]batch.Row, len(changes))
	for _, change := range changes {
		byProduct[change.ProductID] = change
	}
	for _, r := range looked {
		rows = append(rows, Row{byProduct[r.ProductID], r.standing()})
	}
	return rows, err
}

// Exposure is the products that had cached a batch's values before it was undone.
type Exposure struct {
	Products int
	// Until is when the last of them stops being served.
	Until time.Time
	// Among says which of the products asked about are among them.
	Among []int64
}

// Exposure tells what looks have seen of the values that undo took back: in
// Redis when the undo was applied, or when their own batch was confirmed. An
// entry that came and went between two looks leaves no trace.
func (p *Publisher) Exposure(ctx context.Context, undo batch.Batch, productIDs []int64) (Exposure, error) {
	exposed := p.db.WithContext(ctx).Table("shelflife_promise_rows undoing").
		Joins("LEFT JOIN shelflife_promise_rows undone ON undone.batch_id = ? AND undone.product_id = undoing.product_id", undo.UndoOf).
		Where("undoing.batch_id = ?", undo.ID).
		Where("undoing.old_version >= COALESCE(undone.version, undoing.version - 1) OR undone.saw_new").Session(&gorm.Session{})
	var all struct {
		Products int
		Latest   instant
	}
	if err := exposed.Select("COUNT(*) AS products, COALESCE(MAX(undoing.visible_by), 0) AS latest").Scan(&all).Error; err != nil {
		return Exposure{}, err
	}
	exposure := Exposure{Products: all.Products, Until: all.Latest.time()}
	err := exposed.Where("undoing.product_id IN ?", productIDs).Pluck("undoing.product_id", &exposure.Among).Error
	return exposure, err
}
