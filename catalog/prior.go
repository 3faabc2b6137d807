package catalog

import (
	"cmp"
	"slices"
	"time"
)

// Prior is the lowest price in force during a window before a sale began.
type Prior struct {
	// Price is nil if customers could not get the product at any time in the window.
	Price *Amount
	// Short says that the product, or its currency, is newer than the window's start.
	Short bool
}

// PriceHistory is the prices that a product has had, and is planned to have, in
// its present currency. Plain SQL leaves no history.
type PriceHistory struct {
	window time.Duration
	// spans are in order of time. Each lasts until the next, and none is empty.
	spans []span
}

// A span is a stretch of time with one price.
type span struct {
	from   time.Time
	price  Amount
	active bool
	sale   saleTerms
}

// saleTerms tell one reduction from another. A sale that comes to set the price
// only by a correction begins anew with it.
type saleTerms struct {
	id        int64
	setsPrice bool
}

func termsOf(offer Offer) saleTerms { return saleTerms{offer.SaleID, offer.Sets.Has(FieldPrice)} }

// Before returns the prior price of an offer that runs at now, or will. For a
// product that joined late, the sale began when it joined.
func (h PriceHistory) Before(offer Offer, now time.Time) Prior {
	began := offer.StartsAt
	if now.After(began) {
		began = now
	}
	end, _ := slices.BinarySearchFunc(h.spans, began, func(s span, t time.Time) int { return s.from.Compare(t) })
	for ; end > 0 && offer.SaleID != 0 && h.spans[end-1].sale == termsOf(offer); end-- {
		began = h.spans[end-1].from
	}

	opens, prior := began.Add(-h.window), Prior{Short: true}
	for _, s := range slices.Backward(h.spans[:end]) {
		if s.active && (prior.Price == nil || s.price < *prior.Price) {
			prior.Price = &s.price
		}
		if !s.from.After(opens) {
			prior.Short = false
			break
		}
	}
	return prior
}

// A revision is a product's change, with what it replaced.
type revision struct {
	version int64
	at      time.Time
	fields  Fields
	old     Values
	// offer is the one that it made. It sets nothing if there is none.
	offer Offer
}

// historyOf rolls a product back through its revisions.
func historyOf(listing Listing, revisions []revision, window time.Duration) PriceHistory {
	slices.SortFunc(revisions, func(a, b revision) int { return cmp.Compare(b.version, a.version) })
	var offers []Offer
	for _, r := range revisions {
		if r.offer.Sets != 0 {
			offers = append(offers, r.offer)
		}
	}
	product := listing.Product
	var spans []span
	var until *time.Time
	for _, r := range append(revisions, revision{at: product.CreatedAt}) {
		if r.version > listing.Version { // made after the product was read
			continue
		}
		if until == nil || r.at.Before(*until) {
			spans = append(spans, spansOf(ListingOf(product, offers), Period{r.at, until})...)
			until = &r.at
		}
		if r.fields.Has(FieldCurrency) {
			break
		}
		product.Version, product.Values = r.version-1, product.With(r.fields, r.old)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from.Compare(b.from) })
	return PriceHistory{window, spans}
}

// spansOf returns the spans of one version, which was the stored one for a period.
func spansOf(version Listing, stored Period) []span {
	later := slices.DeleteFunc(version.Switches(), func(t time.Time) bool { return !t.After(stored.StartsAt) || stored.OverAt(t) })
	var spans []span
	for _, from := range append(later, stored.StartsAt) {
		values, offer := version.At(from)
		s := span{from: from, price: values.Price, active: values.Status == OnSale}
		if offer != nil {
			s.sale = termsOf(*offer)
		}
		spans = append(spans, s)
	}
	return spans
}
