package batch

import (
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// MaxSalesAhead limits the sales that one product is in, running or to come,
// since its cache entry carries them all.
const MaxSalesAhead = 20

// fillOffer works out what item does to the product's row in the batch's sale.
func (st *stager) fillOffer(row *Row, item Item, product catalog.Listing) (err error) {
	for _, offer := range product.Offers {
		if offer.SaleID == st.batch.SaleID {
			row.Old, row.OldOffer = offer.Over(product.Values), offer.Sets
		}
	}
	row.New, row.NewOffer = row.Old, row.OldOffer
	switch {
	case item.undo != nil:
		err = undoOffer(row, item.undo, product.Values)
	case item.LeaveSale:
		row.New, row.NewOffer = product.Values, 0
	default:
		row.New, err = item.applyTo(row.Old)
		row.NewOffer |= row.Old.Diff(row.New)
	}
	if err != nil {
		return err
	}
	row.Fields, row.Digest = row.Old.Diff(row.New), offerDigest(row.New, row.NewOffer)
	if row.Outcome = Changed; row.Fields == 0 && row.NewOffer == row.OldOffer {
		row.Outcome = Unchanged
	}
	if others := row.Fields &^ catalog.SaleFields; others != 0 {
		return problem.Invalid("not_for_sales", "A timed sale can set only the price, campaign tag, weight and flash-sale switch.").On(others.String())
	}
	if row.OldOffer == 0 && row.NewOffer != 0 {
		return st.checkRoom(product.Offers)
	}
	return nil
}

// offerDigest covers the currency too, which gives the sale's price its meaning.
func offerDigest(values catalog.Values, sets catalog.Fields) int64 {
	return digest(values, sets|catalog.FieldCurrency)
}

// checkRoom refuses to add an offer beside others that leave it no room. A sale
// planned after this check raises the product's version, which the apply notices.
func (st *stager) checkRoom(others []catalog.Offer) error {
	for _, other := range others {
		if other.Overlaps(st.batch.Period()) {
			return problem.Conflict("sale_overlap", "The product is already in sale %s, and the two would overlap.", number(other.SaleID)).On("starts_at")
		}
	}
	if len(others) >= MaxSalesAhead {
		return problem.Invalid("too_many_sales", "The product is already in %s sales, which is the limit.", number(len(others))).On("starts_at")
	}
	return nil
}
