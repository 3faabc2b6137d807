package catalog

import (
	"time"
)

// Period is when a timed sale runs. It includes its start and not its end.
type Period struct {
	StartsAt time.Time
	// EndsAt is nil for a sale that runs until someone ends it.
	EndsAt *time.Time
}

// OverAt reports whether the period has ended by t.
func (p Period) OverAt(t time.Time) bool { return p.EndsAt != nil && !t.Before(*p.EndsAt) }

// Covers reports whether t is within the period.
func (p Period) Covers(t time.Time) bool { return !t.Before(p.StartsAt) && !p.OverAt(t) }

// Overlaps reports whether the two periods share a moment.
func (p Period) Overlaps(other Period) bool {
	return !p.OverAt(other.StartsAt) && !other.OverAt(p.StartsAt)
}

// Offer is one product's row in a timed sale or a planned change. It is never
// edited: a correction retires it and adds another, so that past prices can still be told.
type Offer struct {
	ProductID int64
	SaleID    int64
	Period
	// Sets says which of the next four values replace the product's own.
	Sets        Fields
	Price       Amount
	CampaignTag string
	Weight      int
	FlashSale   bool
	// The offer belongs to the product's versions from FromVersion up to, and
	// not including, UntilVersion, which is zero until the offer is retired.
	FromVersion  int64
	UntilVersion int64
	// Lasting marks a row of a planned change, whose id is in SaleID. Its values
	// become the regular ones at StartsAt.
	Lasting bool
	// PriorPrice is set only by a store WithPriorPrices. See Prior.
	PriorPrice *Amount `gorm:"-"`
}

// Over returns a product's values as the offer changes them.
func (o Offer) Over(regular Values) Values {
	return regular.With(o.Sets, Values{Price: o.Price, CampaignTag: o.CampaignTag, Weight: o.Weight, FlashSale: o.FlashSale})
}

// Listing is a product with the offers that have not yet ended. They do not
// overlap, and are in order of time.
type Listing struct {
	Product
	Offers []Offer
	// Plans are its lasting offers, in order of time.
	Plans []Offer
}

// At returns the values in force at t, and the sale's offer that sets them, if any.
func (l Listing) At(t time.Time) (Values, *Offer) {
	for i, offer := range l.Offers {
		if offer.Covers(t) {
			return offer.Over(l.RegularAt(t)), &l.Offers[i]
		}
	}
	return l.RegularAt(t), nil
}
