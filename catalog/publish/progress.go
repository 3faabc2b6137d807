package publish

import (
	"context"
	"time"
)

// Progress is how far a batch has got toward its customers.
type Progress struct {
	// Now is the moment that the rest describes.
	Now time.Time
	// Total products were changed. Visible ones are past their time, and for
	// Confirmed ones a look has since found nothing older.
	Total, Visible, Confirmed int
	// Cached had an older entry in Redis; publish now has Refreshed some of
	// them; Late ones outlived their time, and were given another.
	Cached, Refreshed, Late int
	// Unlooked products wait for their first look, and have the ceiling.
	Unlooked int

	AppliedAt time.Time
	// VisibleBy is the latest time of any product.
	VisibleBy time.Time
	// Ceiling holds whatever happens to Redis.
	Ceiling time.Time

	// PublishedAt is zero unless publish now was asked for.
	PublishedAt time.Time
	PublishedBy string
	// Unanswered says that Redis did not answer the latest look.
	Unanswered bool
	Doubt      Doubt
	// Pruned says that the times of each product are no longer kept.
	Pruned bool

	batchID int64
}

// Done reports whether every product is confirmed.
func (p Progress) Done() bool { return p.Confirmed == p.Total }

// Progress describes a batch that has been applied.
func (p *Publisher) Progress(ctx context.Context, batchID int64) (Progress, error) {
	pr, err := p.promiseToRead(ctx, batchID)
	if err != nil {
		return Progress{}, err
	}
	return p.progressOf(ctx, pr)
}

// ProgressOfEach is Progress for a list of batches. Those whose time has come share one query.
func (p *Publisher) ProgressOfEach(ctx context.Context, batchIDs []int64) (map[int64]Progress, error) {
	var stored []promise
	err := p.db.WithContext(ctx).Where("batch_id IN ?", batchIDs).Find(&stored).Error
	if err != nil {
		return nil, err
	}
	each := make(map[int64]Progress, len(batchIDs))
	for _, pr := range stored {
		if each[pr.BatchID], err = p.progressOf(ctx, pr); err != nil {
			return nil, err
		}
	}
	for _, id := range batchIDs {
		if _, found := each[id]; found {
			continue
		}
		if each[id], err = p.Progress(ctx, id); err != nil {
			return nil, err
		}
	}
	return each, nil
}

func (p *Publisher) progressOf(ctx context.Context, pr promise) (progress Progress, err error) {
	progress = Progress{
		Now:   p.db.Now(),
		Total: pr.Total, Confirmed: pr.Counts.Confirmed, Unlooked: pr.unlooked(),
		Cached: pr.Counts.Cached, Refreshed: pr.Counts.Refreshed, Late: pr.Counts.Late,
		AppliedAt: pr.AppliedAt.time(), VisibleBy: pr.VisibleBy.time(), Ceiling: pr.Ceiling.time(),
		PublishedAt: pr.PublishedAt.time(), PublishedBy: pr.PublishedBy,
		Unanswered: pr.Unanswered, Doubt: pr.Doubt, Pruned: pr.Pruned,
		batchID: pr.BatchID,
	}
	progress.Visible, err = p.VisibleAt(ctx, progress, progress.Now)
	return progress, err
}

// VisibleAt counts the batch's products whose time is no later than t. For the
// start of a sale, they are those that will switch on the second.
func (p *Publisher) VisibleAt(ctx context.Context, progress Progress, t time.Time) (int, error) {
	if !progress.VisibleBy.After(t) {
		return progress.Total, nil
	}
	var n int64
	err := p.db.WithContext(ctx).Model(&promiseRow{}).Where("batch_id = ? AND visible_by <= ?", progress.batchID, instantOf(t)).Count(&n).Error
	if !progress.Ceiling.After(t) {
		n += int64(progress.Unlooked)
	}
	return min(int(n), progress.Total), err
}

// Point says that Visible products are visible from At on.
type Point struct {
	At      time.Time
	Visible int
}

// curveSteps is the most steps in a curve, give or take the two ends.
const curveSteps = 240

// Curve returns the count of visible products over time, past and to come, from
// the batch's commit to its VisibleBy. A step is never earlier than its products.
func (p *Publisher) Curve(ctx context.Context, progress Progress) ([]Point, error) {
	last := instantOf(progress.VisibleBy)
	width := (last-instantOf(progress.AppliedAt))/curveSteps + 1
	var steps []struct {
		Latest   instant
		Products int
	}
	err := p.db.WithContext(ctx).Raw(`SELECT MAX(visible_by) AS latest, COUNT(*) AS products FROM shelflife_promise_rows
		WHERE batch_id = ? AND visible_by < ? GROUP BY visible_by - visible_by % ? ORDER BY latest`,
		progress.batchID, last, width).Scan(&steps).Error

	points := []Point{{At: progress.AppliedAt}}
	visible := 0
	for _, step := range steps {
		visible += step.Products
		points = append(points, Point{At: step.Latest.time(), Visible: visible})
	}
	return append(points, Point{At: progress.VisibleBy, Visible: progress.Total}), err
}
