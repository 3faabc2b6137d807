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

// lookAtNext looks at a group's rows that have had no look yet, or else at those
// whose time has come. more says that it had to leave some.
func (p *Publisher) lookAtNext(ctx context.Context, g group) (more bool, err error) {
	if g[0].unlooked() > 0 {
		return p.lookAtUnlooked(ctx, g)
	}
	var stored []promiseRow
	err = p.db.WithContext(ctx).
		Where("batch_id IN ? AND state IN ? AND look_at <= ?", g.ids(), []rowState{blocked, cleared}, instantOf(p.db.Now())).
		Limit(rowsPerLook).Find(&stored).Error
	if err != nil || len(stored) == 0 {
		return false, err
	}
	g, rows := g.owners(stored), slices.Clone(stored)
	if _, err := p.lookAt(ctx, g, rows); err != nil {
		return false, err
	}
	return len(rows) == rowsPerLook, p.record(ctx, g, stored, rows)
}

func (p *Publisher) lookAtUnlooked(ctx context.Context, g group) (more bool, err error) {
	versions, err := p.batches.VersionsOfEach(ctx, g.ids(), g[0].LookedThrough, rowsPerLook)
	if err != nil || len(versions) == 0 {
		return false, err
	}
	rows, byID := make([]promiseRow, len(versions)), g.byID()
	for i, v := range versions {
		rows[i] = promiseRow{BatchID: v.BatchID, ProductID: v.ProductID, Version: v.Version, VisibleBy: byID[v.BatchID].Ceiling, OldVersion: noVersion}
	}
	if err := p.prepareFirstLook(ctx, g, rows); err != nil {
		return false, err
	}
	if _, err := p.lookAt(ctx, g, rows); err != nil {
		return false, err
	}
	for _, v := range versions {
		byID[v.BatchID].LookedThrough = v.Seq
	}
	return len(rows) == rowsPerLook, p.record(ctx, g, nil, rows)
}

func (p *Publisher) prepareFirstLook(ctx context.Context, g group, rows []promiseRow) error {
	// Distrust misses a promise that was being created while it ran.
	if fresh := g.where(func(pr *promise) bool { return pr.Counts.Looked == 0 && pr.Doubt == "" }); len(fresh) > 0 {
		doubt, err := p.activeDoubt(ctx)
		if err != nil {
			return err
		}
		for _, pr := range fresh {
			pr.Doubt = doubt
		}
	}
	// No look can see the Bloom filters, which may refuse a product that SQL
	// inserted. From here on they do so for at most a local lag.
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	return p.products.CountInserted(ctx, productsOf(rows))
}

// lookAt moves a group's rows on by one look, in memory. If Redis answers for
// none, it leaves them as they are and puts the promises off.
func (p *Publisher) lookAt(ctx context.Context, g group, rows []promiseRow) ([]finding, error) {
	asked := p.db.Now()
	lookCtx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	sightings, err := p.cache.Look(lookCtx, productsOf(rows))
	answered := p.db.Now()
	silent := !slices.ContainsFunc(sightings, func(s cachesvc.Sighting) bool { return s.Err == nil })
	for _, pr := range g {
		pr.Unanswered = silent
	}
	if silent {
		return nil, cmp.Or(p.save(ctx, g, nil), fmt.Errorf("%w: %w", errUnanswered, err))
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
	l := look{asked: instantOf(asked), answered: instantOf(answered), lag: p.slack + largest.Lag()}

	var late []promiseRow
	byID := g.byID()
	for i := range rows {
		r, pr := &rows[i], byID[rows[i].BatchID]
		pr.Unanswered, l.trusted = pr.Unanswered || sightings[i].Err != nil, pr.Doubt == ""
		kept := r.Missed == 0
		if r.update(findings[i], l); kept && r.Missed != 0 {
			late = append(late, *r)
		}
	}
	// Reporting before storing means that a crash repeats a report, and loses none.
	p.reportLate(late)
	return findings, nil
}

// reportLate makes one report for each batch.
func (p *Publisher) reportLate(rows []promiseRow) {
	byBatch := map[int64][]promiseRow{}
	for _, r := range rows {
		byBatch[r.BatchID] = append(byBatch[r.BatchID], r)
	}
	for id, late := range byBatch {
		last := slices.MaxFunc(late, func(a, b promiseRow) int { return cmp.Compare(a.VisibleBy, b.VisibleBy) })
		p.onLate(Lateness{BatchID: id, ProductIDs: productsOf(late), HealsBy: last.VisibleBy.time()})
	}
}

func productsOf(rows []promiseRow) []int64 {
	ids := make([]int64, len(rows))
	for i, r := range rows {
		ids[i] = r.ProductID
	}
	return ids
}
