// Package catalog holds the shop's products: what they are, which values they
// may take, and how they are read. Changes go through package batch.
//
// Products are never deleted, only withdrawn, so an id and its history last.
package catalog

import (
	"time"
)

// Product is one stored product, without any timed sale applied.
type Product struct {
	ID int64
	Values
	// Version rises by one with each change to the product or to its sales.
	Version   int64
	CreatedAt time.Time
	UpdatedAt time.Time
}

// Values are the parts of a product that staff edit.
type Values struct {
	SKU         string
	Name        string
	Description string
	Price       Amount
	Currency    Currency
	// FloorPrice is the price below which an edit needs confirmation. Zero means none.
	FloorPrice  Amount
	CampaignTag string
	// Weight ranks the product in recommendations.
	Weight    int
	FlashSale bool
	// Attributes is the shop's own JSON object, compacted.
	Attributes string
	Status     Status
	// Cost is what the shop pays for the product. Zero means none.
	Cost Amount
}

// Status says whether customers can get a product.
type Status string

// The statuses. OnSale means active: it has nothing to do with a timed sale.
const (
	OnSale    Status = "on_sale"
	Withdrawn Status = "withdrawn"
)

// Blank returns what a new product starts from.
func Blank() Values {
	return Values{Attributes: "{}", Status: OnSale}
}

// PriceText returns the price as a plain decimal.
func (v Values) PriceText() string { return v.Currency.Format(v.Price) }

// Margin returns the percentage of the price that is left after the cost, for
// display. It is not ok unless there are both.
func (v Values) Margin() (percent float64, ok bool) {
	if v.Cost == 0 || v.Price == 0 {
		return 0, false
	}
	return float64(v.Price-v.Cost) / float64(v.Price) * 100, true
}
