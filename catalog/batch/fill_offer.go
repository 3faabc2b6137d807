package batch

import (
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// MaxSalesAhead limits the sales that one product is in, running or to come,
// since its cache entry carries them all.
const MaxSalesAhead = 20

// fillOffer completes a row of a sale's batch.
func (st *stager) fillOffer(row *Row, product catalog.Listing) error {
	// The currency gives the sale's price its meaning.
	row.Digest = digest(row.New, row.NewOffer|catalog.FieldCurrency)
	if row.OldOffer == 0 && row.NewOffer != 0 {
		return st.checkOverlap(product.Offers)
	}
	return nil
}

const codeSaleOverlap = "sale_overlap"

// checkOverlap refuses an offer that overlaps another, or is one too many. A sale
// planned after this check raises the product's version, which the apply notices.
func (st *stager) checkOverlap(others []catalog.Offer) error {
	for _, other := range others {
		if other.Overlaps(st.batch.Period()) {
			return problem.Conflict(codeSaleOverlap, "The product is already in sale %s, and the two would overlap.", number(other.SaleID)).On("starts_at")
		}
	}
	if len(others) >= MaxSalesAhead {
		return problem.Invalid("too_many_sales", "The product is already in %s sales, which is the limit.", number(len(others))).On("starts_at")
	}
	return nil
}
