package batch

import (
	"slices"

	"github.com/shelflife/shelflife/catalog"
)

// A snapshot is what a row acts on: a product's regular values or, in a sale's
// batch, what customers get during that sale. A planned change counts as a sale here.
type snapshot struct {
	catalog.Values
	// offer is the fields that the sale sets: none, if the product is not in it.
	offer catalog.Fields
}

func (r *Row) before() snapshot { return snapshot{r.Old, r.OldOffer} }
func (r *Row) after() snapshot  { return snapshot{r.New, r.NewOffer} }

// snapshotOf returns the product as the sale shows it. Sale zero is no sale.
func snapshotOf(product catalog.Listing, saleID int64) snapshot {
	for _, offer := range slices.Concat(product.Offers, product.Plans) {
		if offer.SaleID == saleID {
			return snapshot{offer.Over(product.Values), offer.Sets}
		}
	}
	return snapshot{Values: product.Values}
}

// over returns the snapshot's offer on top of other regular values. The currency
// stays, since the offer's price is in it.
func (s snapshot) over(regular catalog.Values) snapshot {
	return snapshot{regular.With(s.offer|catalog.FieldCurrency, s.Values), s.offer}
}

// diff returns the fields whose meaning differs. The same number in another
// currency is another amount.
func (s snapshot) diff(other snapshot) catalog.Fields {
	fields := s.Diff(other.Values) | (s.offer ^ other.offer)
	if s.Currency != other.Currency {
		fields |= catalog.FieldsWith(catalog.Money) &^ (s.Unset() & other.Unset())
	}
	return fields
}

// An edit is the fields that a person changed, against what they saw. Forms,
// files, rules, sales, undos and drafts that have waited all come down to one.
type edit struct {
	from, to snapshot
	fields   catalog.Fields
	// reliesOn are more fields that must still be as in from.
	reliesOn catalog.Fields
	// unknown are the fields of from that may not be what the person saw.
	unknown catalog.Fields
}

func newEdit(from, to snapshot) edit { return edit{from: from, to: to, fields: from.diff(to)} }

// onto lays the edit over the product as it is now. A field conflicts if the
// edit depends on it and someone has since given it a third value. next is what
// the person asked for, also when there are conflicts.
func (e edit) onto(current snapshot) (next snapshot, conflicts catalog.Fields) {
	fields, reliesOn := e.fields, e.reliesOn
	if e.from.offer != 0 && e.to.offer == 0 { // leaving a sale drops the whole row, whatever was added to it
		fields |= current.offer
	}
	if !fields.Has(e.to.diff(current)) {
		return current, 0
	}
	if current.offer == 0 { // a correction must not bring back a row that was removed
		reliesOn |= e.from.offer
	}
	next = snapshot{current.With(fields, e.to.Values), current.offer&^fields | e.to.offer&fields}
	if fields.Is(catalog.Money) {
		next.Currency = e.to.Currency
	}
	return next, withCurrency(fields|reliesOn) & (e.from.diff(current) | e.unknown) & e.to.diff(current)
}

// withCurrency adds to an amount its currency, and to the currency every amount.
func withCurrency(fields catalog.Fields) catalog.Fields {
	switch {
	case fields.Has(catalog.FieldCurrency):
		return fields | catalog.FieldsWith(catalog.Money)
	case fields.Is(catalog.Money):
		return fields | catalog.FieldCurrency
	}
	return fields
}
