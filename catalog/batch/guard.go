package batch

import (
	"math/big"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Guards is a set of reasons to suspect a row. A batch with any is applied
// only when that is confirmed, but see advisoryGuards.
type Guards uint16

// The guards. Their bits are stored.
const (
	ZeroPrice Guards = 1 << iota
	LargeChange
	BelowFloor
	SaleAboveRegular // set by an edit of either price
	AgainstRule      // an ending turned a rise into a cut, or a cut into a rise
	StartsInPast
	WithdrawnInSale
	BelowCost     // set by an edit of the cost, or of a price, regular, planned or in a sale
	NotBelowPrior // a sale's price is no reduction from its prior price
	OtherProduct  // a file changes both the SKU and the name

	// advisoryGuards only warn, unless Options.StrictGuards or the shop's setting is on.
	advisoryGuards = SaleAboveRegular | AgainstRule | StartsInPast | WithdrawnInSale | NotBelowPrior
)

// startGrace lets a sale start in the present minute, as a form gives it.
const startGrace = 2 * time.Minute

// Has reports whether g holds any of guards.
func (g Guards) Has(guards Guards) bool { return g&guards != 0 }

// CodeConfirm is the code of every warning.
const CodeConfirm = "confirmation_required"

// guardsFor returns the guards that a row trips. Taking something back trips none.
func (st *stager) guardsFor(row *Row, item Item, product catalog.Listing) Guards {
	leavesSale := row.OldOffer != 0 && row.NewOffer == 0
	if st.batch.UndoOf != 0 || leavesSale || (row.Outcome != Changed && row.Outcome != Created) {
		return 0
	}
	guards := item.guards | priceGuards(row, st.settings.GuardPercent)
	if row.Fields.Has(catalog.FieldPrice) && st.saleAboveRegular(row, product) {
		guards |= SaleAboveRegular
	}
	if belowCost(row, product) {
		guards |= BelowCost
	}
	if item.price != nil && item.price.contradictedBy(row.Old.Price, row.New.Price) {
		guards |= AgainstRule
	}
	if st.batch.Kind == SalePlan && st.batch.StartsAt.Before(st.batch.CreatedAt.Add(-startGrace)) {
		guards |= StartsInPast
	}
	if row.Fields.Has(catalog.FieldPrice) && row.PriorPrice != nil && row.New.Price >= *row.PriorPrice {
		guards |= NotBelowPrior
	}
	if st.batch.Kind.OfSale() && row.NewOffer != 0 && product.Status == catalog.Withdrawn {
		guards |= WithdrawnInSale
	}
	if st.replacesProduct(row) {
		guards |= OtherProduct
	}
	return guards
}

// saleAboveRegular looks from whichever of the two prices the row changes.
func (st *stager) saleAboveRegular(row *Row, product catalog.Listing) bool {
	period := st.batch.Period()
	if st.batch.Kind.OfSale() {
		return row.New.Price > product.RegularAt(period.StartsAt).Price || slices.ContainsFunc(product.Plans, func(plan catalog.Offer) bool {
			return period.Covers(plan.StartsAt) && plan.Sets.Has(catalog.FieldPrice) && row.New.Price > plan.Price
		})
	}
	return slices.ContainsFunc(product.Offers, func(offer catalog.Offer) bool {
		return !offer.OverAt(period.StartsAt) && offer.Sets.Has(catalog.FieldPrice) && offer.Price > row.New.Price
	})
}

// belowCost compares a new cost with the prices of the product's sales and plans too.
func belowCost(row *Row, product catalog.Listing) bool {
	if row.Fields.Has(catalog.FieldPrice|catalog.FieldCost) && row.New.Price < row.New.Cost {
		return true
	}
	return row.Fields.Has(catalog.FieldCost) && slices.ContainsFunc(slices.Concat(product.Offers, product.Plans), func(offer catalog.Offer) bool {
		return offer.Sets.Has(catalog.FieldPrice) && offer.Price < row.New.Cost
	})
}

func priceGuards(row *Row, percent int) Guards {
	var guards Guards
	repriced := row.Outcome == Created || row.Fields.Has(catalog.FieldPrice)
	if repriced && row.New.Price == 0 {
		guards |= ZeroPrice
	} else if row.Outcome == Changed && repriced && movesMoreThan(percent, row.Old.Price, row.New.Price) {
		guards |= LargeChange
	}
	if row.Outcome == Changed && row.Fields.Has(catalog.FieldCurrency) {
		guards |= LargeChange
	}
	if (repriced || row.Fields.Has(catalog.FieldFloorPrice)) && row.New.Price < row.New.FloorPrice {
		guards |= BelowFloor
	}
	return guards
}

func movesMoreThan(percent int, from, to catalog.Amount) bool {
	return from > 0 && times(to-from, 100).CmpAbs(times(from, int64(percent))) > 0
}

// times cannot overflow, which a high price times a percentage could.
func times(amount catalog.Amount, factor int64) *big.Int {
	return new(big.Int).Mul(big.NewInt(int64(amount)), big.NewInt(factor))
}

// Warnings explains the row's guards.
func (r Row) Warnings() []*problem.Error {
	var warnings []*problem.Error
	warn := func(guard Guards, text i18n.Text, args ...string) {
		if r.Guards.Has(guard) {
			warnings = append(warnings, problem.Invalid(CodeConfirm, text, args...).On("price"))
		}
	}
	withCurrency := func(v catalog.Values) string { return v.PriceText() + " " + string(v.Currency) }
	warn(ZeroPrice, "The price is zero. Confirm if that is meant.")
	warn(LargeChange, "From %s to %s is a large change. Confirm if that is meant.", withCurrency(r.Old), withCurrency(r.New))
	warn(BelowFloor, "%s is under the floor price, %s. Confirm if that is meant.", r.New.PriceText(), r.New.Text(catalog.FieldFloorPrice))
	warn(SaleAboveRegular, "The sale price would be above the regular price. Confirm if that is meant.")
	warn(AgainstRule, "The ending takes %s to %s, against the rule's direction. Confirm if that is meant.", r.Old.PriceText(), r.New.PriceText())
	warn(StartsInPast, "The sale's start has passed, so it begins at once. Confirm if that is meant.")
	warn(WithdrawnInSale, "The product is withdrawn, so customers will not see its sale. Confirm if that is meant.")
	if r.PriorPrice != nil {
		warn(NotBelowPrior, "%s is not below the prior price, %s. Confirm if that is meant.", r.New.PriceText(), r.New.Currency.Format(*r.PriorPrice))
	}
	if r.Guards.Has(BelowCost) {
		warnings = append(warnings, r.costWarning())
	}
	if r.Guards.Has(OtherProduct) {
		warnings = append(warnings, problem.Invalid(CodeConfirm, "This row changes both the SKU and the name of %s, as if another product had been pasted over it. Confirm if that is meant.", r.Old.SKU).On("sku"))
	}
	return warnings
}

// costWarning blames the cost, so that a stored copy is hidden with that field.
func (r Row) costWarning() *problem.Error {
	cost := r.New.Text(catalog.FieldCost)
	if r.New.Price >= r.New.Cost {
		return problem.Invalid(CodeConfirm, "A sale price or planned price of the product is under the cost, %s. Confirm if that is meant.", cost).On("cost")
	}
	return problem.Invalid(CodeConfirm, "%s is under the cost, %s. Confirm if that is meant.", r.New.PriceText(), cost).On("cost")
}
