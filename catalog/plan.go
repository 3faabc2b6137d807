package catalog

import (
	"slices"
	"time"
)

// RegularAt returns the product's regular values at t, with no sale applied.
func (l Listing) RegularAt(t time.Time) Values {
	regular := l.Values
	for _, plan := range l.Plans {
		if plan.Covers(t) {
			regular = plan.Over(regular)
		}
	}
	return regular
}

// Switches returns, in order, the moments at which a sale starts or ends, or
// planned values take effect.
func (l Listing) Switches() []time.Time {
	var moments []time.Time
	for _, offer := range slices.Concat(l.Offers, l.Plans) {
		if moments = append(moments, offer.StartsAt); offer.EndsAt != nil {
			moments = append(moments, *offer.EndsAt)
		}
	}
	slices.SortFunc(moments, time.Time.Compare)
	return slices.CompactFunc(moments, time.Time.Equal)
}

// ListingOf returns one version of a product, with those of offers that it had.
func ListingOf(product Product, offers []Offer) Listing {
	listing := Listing{Product: product}
	for _, offer := range offers {
		if offer.FromVersion <= product.Version && (offer.UntilVersion == 0 || product.Version < offer.UntilVersion) {
			listing.add(offer)
		}
	}
	return listing
}

func (l *Listing) add(offer Offer) {
	list := &l.Offers
	if offer.Lasting {
		list = &l.Plans
	}
	*list = append(*list, offer)
	slices.SortFunc(*list, func(a, b Offer) int { return a.StartsAt.Compare(b.StartsAt) })
}

// AsStored returns a store whose listings have the values of the products' own
// rows. Otherwise they have the planned values whose time has come, so that no
// reader depends on the job that stores those.
func (s *Store) AsStored() *Store {
	with := *s
	with.asStored = true
	return &with
}

func (l *Listing) catchUp(now time.Time) {
	l.Values = l.RegularAt(now)
	l.Plans = slices.DeleteFunc(l.Plans, func(plan Offer) bool { return plan.Covers(now) })
}
