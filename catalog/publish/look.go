package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
)

const (
	// rowsPerLook bounds a step, so that a huge batch takes turns with the others.
	rowsPerLook = 1000
	// retryPause follows a look that Redis did not answer, or a fill that failed.
	retryPause = time.Second
	// lookTimeout leaves a step the time to record that Redis did not answer.
	lookTimeout = 3 * time.Second
)

var errUnanswered = errors.New("no answer from Redis")

// lookAtNext looks at the rows that have had no look yet, or else at those
// whose time has come. more says that it had to leave some.
func (p *Publisher) lookAtNext(ctx context.Context, pr *promise) (more bool, err error) {
	var stored, rows []promiseRow
	through := pr.LookedThrough
	if pr.unlooked() > 0 {
		rows, through, err = p.unlookedRows(ctx, pr)
	} else {
		err = p.db.WithContext(ctx).
			Where("batch_id = ? AND state IN ? AND look_at <= ?", pr.BatchID, []rowState{blocked, cleared}, instantOf(p.db.Now())).
			Limit(rowsPerLook).Find(&stored).Error
		rows = slices.Clone(stored)
	}
	if err != nil || len(rows) == 0 {
		return false, err
	}
	if _, err := p.lookAt(ctx, pr, rows); err != nil {
		return false, err
	}
	pr.LookedThrough = through
	return len(rows) == rowsPerLook, p.record(ctx, pr, stored, rows)
}

func (p *Publisher) unlookedRows(ctx context.Context, pr *promise) (rows []promiseRow, through int, err error) {
	versions, err := p.batches.Versions(ctx, pr.BatchID, pr.LookedThrough, rowsPerLook)
	if err != nil {
		return nil, 0, err
	}
	rows, ids := make([]promiseRow, len(versions)), make([]int64, len(versions))
	for i, v := range versions {
		rows[i] = promiseRow{BatchID: pr.BatchID, ProductID: v.ProductID, Version: v.Version, VisibleBy: pr.Ceiling, OldVersion: noVersion}
		ids[i], through = v.ProductID, v.Seq
	}
	// A doubt that arose while the promise was being made has passed it by.
	if pr.Counts.Looked == 0 && pr.Doubt == "" {
		if pr.Doubt, err = p.activeDoubt(ctx); err != nil {
			return nil, 0, err
		}
	}
	// No look can see the Bloom filters, which may refuse a product that SQL
	// inserted. From here on they do so for at most a local lag.
	countCtx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return rows, through, p.products.CountInserted(countCtx, ids)
}

// lookAt moves rows on by one look, in memory. If Redis answers for none,
// it leaves them as they are and puts the promise off.
func (p *Publisher) lookAt(ctx context.Context, pr *promise, rows []promiseRow) ([]finding, error) {
	ids := make([]int64, len(rows))
	for i, r := range rows {
		ids[i] = r.ProductID
	}
	asked := p.db.Now()
	lookCtx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	sightings, err := p.cache.Look(lookCtx, ids)
	answered := p.db.Now()
	pr.Unanswered = err != nil
	if !slices.ContainsFunc(sightings, func(s cachesvc.Sighting) bool { return s.Err == nil }) {
		return nil, cmp.Or(p.save(ctx, pr, nil), fmt.Errorf("%w: %w", errUnanswered, err))
	}
	findings, err := p.verify(ctx, rows, sightings)
	if err != nil {
		return nil, err
	}
	// Read after the look, this covers every copy that was made before it.
	largest, err := p.settings.Largest(ctx)
	if err != nil {
		return nil, err
	}
	l := look{asked: instantOf(asked), answered: instantOf(answered), lag: p.slack + largest.LocalLag, trusted: pr.Doubt == ""}

	late := Lateness{BatchID: pr.BatchID}
	var healsBy instant
	for i := range rows {
		r := &rows[i]
		kept := r.Missed == 0
		if r.update(findings[i], l); kept && r.Missed != 0 {
			late.ProductIDs = append(late.ProductIDs, r.ProductID)
			healsBy = max(healsBy, r.VisibleBy)
		}
	}
	// Reporting before storing means that a crash repeats a report, and loses none.
	if late.HealsBy = healsBy.time(); len(late.ProductIDs) > 0 {
		p.onLate(late)
	}
	return findings, nil
}

// record replaces the stored rows with what looks have made of them.
func (p *Publisher) record(ctx context.Context, pr *promise, stored, rows []promiseRow) error {
	pr.Counts.add(stored, -1)
	pr.Counts.add(rows, +1)
	return p.save(ctx, pr, rows)
}
