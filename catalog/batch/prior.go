package batch

import (
	"context"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog"
)

// lookUpPrices reads the price histories that a sale's rows are compared with,
// if the shop shows prior prices.
func (st *stager) lookUpPrices(ctx context.Context, items []Item) (err error) {
	window := st.settings.PriorPriceWindow()
	if window == 0 || !st.batch.Kind.OfSale() || st.batch.Kind == SaleEnd {
		return nil
	}
	var products []catalog.Listing
	for _, item := range items {
		if product, found := st.productOf(item); found {
			products = append(products, product)
		}
	}
	earliest := slices.MinFunc([]time.Time{st.now, *st.batch.StartsAt}, time.Time.Compare)
	st.prices, err = st.store.products.PriceHistories(ctx, products, earliest, window)
	return err
}

// notePrior gives a row that sets a sale price the prior price that customers would be told.
func (st *stager) notePrior(row *Row) {
	history, read := st.prices[row.ProductID]
	if read && row.NewOffer.Has(catalog.FieldPrice) {
		prior := history.Before(catalog.Offer{SaleID: st.batch.SaleID, Period: st.batch.Period(), Sets: row.NewOffer}, st.now)
		row.PriorPrice, row.ShortHistory = prior.Price, prior.Short
	}
}
