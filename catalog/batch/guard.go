package batch

import (
	"math/big"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Guards is a set of reasons to suspect a price. A batch with any is applied
// only when that is confirmed.
type Guards uint8

// The guards. Their bits are stored.
const (
	ZeroPrice Guards = 1 << iota
	LargeChange
	BelowFloor
	SaleAboveRegular // set by an edit of either price
	AgainstRule      // an ending turned a rise into a cut, or a cut into a rise
	StartsInPast
	WithdrawnInSale

	// AdvisoryGuards only warn, unless Options.StrictGuards or the shop's setting is on.
	AdvisoryGuards = SaleAboveRegular | AgainstRule | StartsInPast | WithdrawnInSale
)

// Has reports whether g holds any of guards.
func (g Guards) Has(guards Guards) bool { return g&guards != 0 }

// CodeConfirm is the code of every warning.
const CodeConfirm = "confirmation_required"

func guardsFor(row *Row, percent int) Guards {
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
	return warnings
}
