package batch

import (
	"context"
	"slices"

	"github.com/shelflife/shelflife/catalog"
)

// longestSKULookedUp, in bytes, keeps a runaway cell out of the query. It leaves
// ample room for spaces around the longest real SKU.
const longestSKULookedUp = 16 * catalog.MaxSKULength

// A lookup is what the database holds about one chunk of items.
type lookup struct {
	byID map[int64]catalog.Listing
	// bySKU also has the products that hold a SKU which an item wants.
	bySKU map[string][]catalog.Listing
	// history has the revisions since an item's base version, where they matter.
	history map[int64]revisions
	// statusHistory has every change of status of the withdrawn products of an upsert.
	statusHistory map[int64]revisions
	limits        fieldLimits
	// prices is nil unless the rows are to have prior prices.
	prices map[int64]catalog.PriceHistory
}

// productOf returns the product that an item names.
func (l *lookup) productOf(item Item) (product catalog.Listing, found bool) {
	if item.ID != 0 {
		product, found = l.byID[item.ID]
		return product, found
	}
	if matches := l.bySKU[item.SKU]; len(matches) == 1 {
		return matches[0], true
	}
	return product, false
}

// holderOf returns the other product, if any, that has the SKU which row gives its own.
func (l *lookup) holderOf(row *Row, item Item) (holder catalog.Listing, taken bool) {
	if !row.Fields.Has(catalog.FieldSKU) {
		return holder, false
	}
	for _, holder := range slices.Concat(l.bySKU[item.SKU], l.bySKU[item.wantedSKU()]) {
		if catalog.SKUKey(holder.SKU) == catalog.SKUKey(row.New.SKU) && (row.Outcome == Created || holder.ID != row.ProductID) {
			return holder, true
		}
	}
	return holder, false
}

func (item Item) wantedSKU() string {
	switch {
	case item.staged != nil:
		return item.staged.New.SKU
	case item.undo != nil:
		return item.undo.Old.SKU
	}
	return item.Set[catalog.FieldSKU]
}

func (st *stager) lookUp(ctx context.Context, items []Item) (err error) {
	if st.limits, err = st.store.limitsOf(ctx, st.batch, st.spec.OnlyFields); err != nil {
		return err
	}
	if err := st.lookUpDeclared(ctx, items); err != nil {
		return err
	}
	var ids []int64
	for _, item := range items {
		if item.ID > 0 {
			ids = append(ids, item.ID)
		}
	}
	if st.byID, err = st.store.products.ByIDs(ctx, ids); err != nil {
		return err
	}
	var skus []string
	for _, item := range items {
		for _, sku := range [...]string{item.SKU, item.wantedSKU()} {
			if sku != "" && sku != st.byID[item.ID].SKU && len(sku) <= longestSKULookedUp {
				skus = append(skus, sku)
			}
		}
	}
	if st.bySKU, err = st.store.products.MatchSKUs(ctx, skus); err != nil {
		return err
	}
	if err := st.lookUpPrices(ctx, items); err != nil {
		return err
	}
	return st.lookUpHistory(ctx, items)
}

func (st *stager) lookUpHistory(ctx context.Context, items []Item) (err error) {
	since := map[int64]int64{}
	var withdrawn []int64
	for _, item := range items {
		product, found := st.productOf(item)
		if base := item.baseVersion(); found && st.needsHistory(item, product) && (since[product.ID] == 0 || base < since[product.ID]) {
			since[product.ID] = base
		}
		if st.spec.Mode == Upsert && product.Status == catalog.Withdrawn {
			withdrawn = append(withdrawn, product.ID)
		}
	}
	if st.history, err = st.store.revisionsSince(ctx, since); err != nil {
		return err
	}
	st.statusHistory, err = st.store.statusRevisions(ctx, withdrawn)
	return err
}

// needsHistory spares the rows of a large export that nobody has touched a query.
func (st *stager) needsHistory(item Item, product catalog.Listing) bool {
	if item.Base == 0 {
		return item.baseVersion() != 0 && item.baseVersion() != product.Version
	}
	next, err := item.applyTo(product.Values)
	return st.batch.Kind != Edit || err != nil || next != product.Values || item.check(next) != nil
}
