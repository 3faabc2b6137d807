package publish

import (
	"context"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
)

// Edit is one version of a product, and when it had replaced all before it.
// A version that no batch made has the zero Standing.
type Edit struct {
	batch.PastVersion
	Standing
}

// Edits returns a product's latest versions, at most limit, oldest first.
func (p *Publisher) Edits(ctx context.Context, productID int64, limit int) ([]Edit, error) {
	versions, err := p.batches.Past(ctx, productID, limit)
	if err != nil {
		return nil, err
	}
	edits, batchIDs := make([]Edit, len(versions)), make([]int64, len(versions))
	for i, version := range versions {
		edits[i].PastVersion, batchIDs[i] = version, version.Batch.ID
	}
	standings, err := p.standings(ctx, productID, batchIDs)
	for i, standing := range standings {
		edits[i].Standing = standing
	}
	return edits, err
}

// ServableAt returns those of a product's edits that a request starting at t
// could have been given: applied by then, and not yet replaced by promise.
func ServableAt(edits []Edit, t time.Time) []Edit {
	var servable []Edit
	for _, edit := range edits {
		if edit.Since.After(t) {
			break
		}
		if !edit.VisibleBy.After(t) {
			servable = nil
		}
		servable = append(servable, edit)
	}
	return servable
}

// versionsToExplain bounds the history read for one entry.
const versionsToExplain = 100

// Explains reports whether batches account for Redis holding one version of a
// product, at the time seen, while the database holds another: a batch made the
// stored version, and none since the cached one had been confirmed.
func (p *Publisher) Explains(ctx context.Context, productID, cached, stored int64, seen time.Time) (bool, error) {
	if cached >= stored {
		return false, nil
	}
	revisions, err := p.batches.History(ctx, productID, stored+1, int(min(stored-cached, versionsToExplain)))
	if err != nil || len(revisions) == 0 || revisions[0].Version != stored {
		return false, err
	}
	var batchIDs []int64
	for _, revision := range revisions {
		if revision.Version > cached {
			batchIDs = append(batchIDs, revision.BatchID)
		}
	}
	standings, err := p.standings(ctx, productID, batchIDs)
	return !slices.ContainsFunc(standings, func(s Standing) bool { return s.Confirmed && s.VisibleBy.Before(seen) }), err
}

// standings returns one product's standing in each of the batches, in order.
func (p *Publisher) standings(ctx context.Context, productID int64, batchIDs []int64) ([]Standing, error) {
	var rows []promiseRow
	if err := p.db.WithContext(ctx).Where("batch_id IN ? AND product_id = ?", batchIDs, productID).Find(&rows).Error; err != nil {
		return nil, err
	}
	standings := make([]Standing, len(batchIDs))
	for i, id := range batchIDs {
		if at := slices.IndexFunc(rows, func(r promiseRow) bool { return r.BatchID == id }); at >= 0 {
			standings[i] = rows[at].standing()
		} else if id != 0 {
			pr, err := p.promiseToRead(ctx, id)
			if err != nil {
				return nil, err
			}
			if standings[i].VisibleBy = pr.Ceiling.time(); pr.Pruned {
				standings[i] = Standing{VisibleBy: pr.VisibleBy.time(), Confirmed: true}
			}
		}
	}
	return standings, nil
}
