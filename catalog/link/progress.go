package link

import (
	"context"
	"database/sql"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
)

// Progress is how much of an applied batch the shop's table has.
type Progress struct {
	// Total counts the rows that change a field which is written back. Of those,
	// the table has Refused some, has no row for the Unlinked, and has someone
	// else's value for the Outside.
	Total, Written, Refused, Unlinked, Outside int
}

// Done reports whether nothing more is on its way.
func (p Progress) Done() bool { return p.Written+p.Unlinked+p.Outside == p.Total }

// A sale's start and end raise no version, so for a sale the link must also have
// read them from the log, and the queue must be clear.
const selectProgress = `SELECT COUNT(*) AS total,
		COUNT(CASE WHEN settled AND NOT outside THEN 1 END) AS written,
		COUNT(CASE WHEN settled AND outside THEN 1 END) AS outside,
		COUNT(CASE WHEN attempts > 0 AND NOT settled THEN 1 END) AS refused,
		COUNT(*) - COUNT(attempts) AS unlinked
	FROM (
		SELECT l.attempts, n.product_id IS NOT NULL AS outside,
			l.version >= r.version AND (@edit OR @followed AND l.due_at IS NULL) AS settled
		FROM shelflife_batch_rows r
		LEFT JOIN shelflife_link_records l ON l.product_id = r.product_id AND l.presence IN ('present', 'missing')
		LEFT JOIN shelflife_link_notes n ON n.product_id = r.product_id AND n.kind = 'outside'
		WHERE r.batch_id = @batch AND r.outcome = 'changed' AND r.fields & @fields <> 0
	) AS products`

// WrittenBack returns the progress of a batch. Its Total is zero if there is nothing to write.
func (s *Store) WrittenBack(ctx context.Context, b batch.Batch) (progress Progress, err error) {
	stored, err := s.state(ctx)
	if err != nil || !b.State.Committed() || b.Kind.OfPlan() || !b.Fields.Has(stored.WrittenBack) {
		return progress, err
	}
	position, err := changelog.ParseCursor(stored.Position)
	if err != nil {
		return progress, err
	}
	followed, err := s.changes.IsPastSale(ctx, position, b.SaleID)
	if err != nil {
		return progress, err
	}
	err = s.db.WithContext(ctx).Raw(selectProgress, sql.Named("edit", b.Kind == batch.Edit), sql.Named("followed", followed),
		sql.Named("batch", b.ID), sql.Named("fields", int64(stored.WrittenBack))).Scan(&progress).Error
	return progress, err
}
