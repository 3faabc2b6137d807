package why

import (
	"cmp"
	"context"

	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/monitor/drift"
	view "github.com/shelflife/shelflife/views/why"
)

// present compares a product's entry with its row. Redis is read first, so that
// an honest entry is never the newer of the two.
func (p Pages) present(ctx context.Context, id int64) (view.Present, error) {
	seen := p.Now()
	entries, redisErr := p.Cache.Inspect(ctx, []int64{id})
	entry := entries[0]
	now := view.Present{Key: p.Cache.Key(id), Entry: entry.Sighting, At: p.Now(), LocalLag: p.Cache.Lifetimes().LocalLag}
	now.PublishAllowed = p.Settings().PublishPolicy.Allowed()

	var err error
	if now.Listing, err = p.Products.Get(ctx, id); err != nil {
		return now, err
	}
	if now.EdgeLag, err = p.Publisher.EdgeLag(ctx); err != nil {
		return now, err
	}
	edits, err := p.Publisher.Edits(ctx, id, 1)
	if err != nil {
		return now, err
	}
	if len(edits) == 1 && edits[0].Batch.ID != 0 {
		now.LastEdit = &edits[0]
	}
	rows, err := p.Load(ctx, []int64{id})
	row := rows[id]
	if err = cmp.Or(err, row.Err); err != nil {
		return now, err
	}
	if now.Stored, err = documentOf(row.Value, now); err != nil {
		return now, err
	}
	if now.Cached, err = documentOf(entry.Value, now); err != nil {
		return now, err
	}

	switch {
	case redisErr != nil:
		now.Finding = view.Unanswered
	case !entry.Cached:
		now.Finding = view.NotCached
	case drift.Agree(entry, row, now.At):
		now.Finding = view.Current
	default:
		var explained bool
		explained, err = p.Publisher.Explains(ctx, id, entry.Version, row.Version, seen)
		if now.Finding = view.Drifted; explained {
			now.Finding = view.Expiring
		}
	}
	return now, err
}

// documentOf returns nil for a product that customers are told does not exist.
func documentOf(product *detail.Product, now view.Present) (*detail.Document, error) {
	if product == nil {
		return nil, nil //nolint:nilnil // as documented
	}
	document, err := product.At(now.At).Document()
	return &document, err
}
