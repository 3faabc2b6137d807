package changelog

import (
	"context"
	"time"
)

// Backlog is what a reader has yet to read.
type Backlog struct {
	// Products counts a product once for each change.
	Products int64
	// Since is when the oldest was logged. It is zero if there is none.
	Since time.Time
}

// Backlog returns what lies after a cursor.
func (l *Log) Backlog(ctx context.Context, after Cursor) (Backlog, error) {
	// A sale that was ended early has its products in the batch that ended it.
	const hasMembers = "position > ? AND (cause = ? OR batch_id = sale_id AND cause <> ?)"
	db := l.db.WithContext(ctx)
	var first entry
	found := db.Where(hasMembers, after.done, BatchApplied, BatchVisible).Order("position").Limit(1).Find(&first)
	if found.Error != nil || found.RowsAffected == 0 {
		return Backlog{}, found.Error
	}
	unread, err := l.unread(ctx, after, first)
	if err != nil {
		return Backlog{}, err
	}
	var later int64
	err = db.Model(&entry{}).Where(hasMembers, first.Position, BatchApplied, BatchVisible).Select("COALESCE(SUM(products), 0)").Scan(&later).Error
	return Backlog{Products: unread + later, Since: first.At}, err
}

// IsPastSale reports whether a cursor is past all that the log has of a sale's products.
func (l *Log) IsPastSale(ctx context.Context, at Cursor, saleID int64) (bool, error) {
	var ahead int64
	err := l.db.WithContext(ctx).Model(&entry{}).Where("position > ? AND sale_id = ? AND cause <> ?", at.done, saleID, BatchVisible).Count(&ahead).Error
	return ahead == 0, err
}

func (l *Log) unread(ctx context.Context, after Cursor, e entry) (count int64, err error) {
	if e.Position > after.done+1 || after.key == 0 {
		return e.Products, nil
	}
	rows, _ := l.memberRows(ctx, e, after.key)
	err = rows.Count(&count).Error
	return count, err
}

func (l *Log) entryOfBatch(ctx context.Context, batchID int64) (e entry, logged bool, err error) {
	found := l.db.WithContext(ctx).Where("batch_id = ? AND cause = ?", batchID, BatchApplied).Find(&e)
	return e, found.RowsAffected > 0, found.Error
}
