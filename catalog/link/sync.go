package link

import (
	"context"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

// sync brings products in step with their rows. Polls and comparisons only find
// out which ids need it: the rows are read again here, with no write-back under way.
func (r *run) sync(ctx context.Context, ids []int64) error {
	return r.syncWith(ctx, ids, r.planOwned)
}

func (r *run) syncWith(ctx context.Context, ids []int64, plan func(*pair)) error {
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), pageSize) {
		if err := r.exclusively(ctx, func() error { return r.syncChunk(ctx, chunk, plan) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) syncChunk(ctx context.Context, ids []int64, plan func(*pair)) error {
	pairs, err := r.load(ctx, ids)
	if err != nil {
		return err
	}
	for _, p := range pairs {
		plan(p)
	}
	if err := r.freeSKUs(ctx, pairs); err != nil {
		return err
	}
	if err := r.vet(ctx, pairs); err != nil {
		return err
	}
	if err := r.apply(ctx, pairs); err != nil {
		return err
	}
	now := r.db.Now()
	for _, p := range pairs {
		if len(p.change) > 0 && p.exists() { // an edit got in its way, so it is left for the next round
			p.next = p.stored
		} else {
			r.planRecord(p, now)
		}
	}
	return r.save(ctx, pairs, nil)
}

// apply makes one batch of the changes. It clears those that the products now have.
func (r *run) apply(ctx context.Context, pairs []*pair) error {
	changing, items := itemsOf(pairs)
	if len(items) == 0 {
		return nil
	}
	applied, err := r.batches.Submit(ctx, linkSpec, batch.Options{SkipErrors: true}, items...)
	if err != nil {
		return err
	}
	products, err := r.products.ByIDs(ctx, idsOf(changing))
	for _, p := range changing {
		p.product = products[p.id]
		if next, err := p.change.Apply(p.product.Values); applied.State.Committed() && applied.Faulty() == 0 || err == nil && next == p.product.Values {
			p.change = nil
		}
	}
	return err
}

// freeSKUs renames the withdrawn products whose rows are gone, if other rows want
// their SKUs. Nobody else could, since the table owns that field.
func (r *run) freeSKUs(ctx context.Context, pairs []*pair) error {
	var wanted []string
	for _, p := range pairs {
		if sku, ok := p.change[catalog.FieldSKU]; ok {
			wanted = append(wanted, sku)
		}
	}
	matches, err := r.products.MatchSKUs(ctx, wanted)
	if err != nil || len(matches) == 0 {
		return err
	}
	var ids []int64
	for _, listings := range matches {
		ids = append(ids, listings[0].ID)
	}
	holders, err := r.load(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return err
	}
	for _, p := range holders {
		if p.row == nil && !p.isActive() {
			suffix, sku := "~"+strconv.FormatInt(p.id, 10), []rune(p.product.SKU)
			p.change = catalog.Patch{catalog.FieldSKU: string(sku[:min(len(sku), catalog.MaxSKULength-len(suffix))]) + suffix}
		}
	}
	if err := r.vet(ctx, holders); err != nil {
		return err
	}
	return r.apply(ctx, holders)
}

// badIDs returns the pair that stands for all rows without a valid id.
func (r *run) badIDs(ctx context.Context) (*pair, error) {
	count, err := r.source.countBadIDs(ctx)
	if err != nil {
		return nil, err
	}
	pairs, err := r.loadOurs(ctx, []int64{0})
	if err != nil {
		return nil, err
	}
	p := pairs[0]
	if p.next.notes = nil; count > 0 {
		p.addNote(Refused, problem.Invalid("id_invalid", "Rows whose id is NULL or not a positive integer: %s.", strconv.Itoa(count)).On("id"), nil)
	}
	return p, nil
}
