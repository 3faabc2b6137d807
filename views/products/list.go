// Package products draws the product list with its rule bar, the grid, and a
// product's form and history.
package products

import (
	"net/url"
	"strings"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// DefaultPageSize is one of PageSizes.
const DefaultPageSize = 50

// PageSizes returns how many products the list can show at a time.
func PageSizes() []int { return []int{20, DefaultPageSize, 100, 250} }

// Listing is one page of the products that match.
type Listing struct {
	change.Paging
	catalog.Page
	// Tags are the campaign tags in use.
	Tags []string
	// Declared are the shop's own fields. Texts has, by key, the values in use of
	// each text field that has few.
	Declared catalog.DeclaredFields
	Texts    map[string][]string
	Views    []listview.SavedView
	// Pasted is the list of SKUs that the query names, if it does.
	Pasted *listview.PastedList
	// Selects and Reprices, if not empty, make the page select every match as it opens.
	Selects, Reprices string
	// Problems are those of a filter that was refused.
	Problems []*problem.Error
}

// filter is the part of the query that decides which products match.
func (l Listing) filter() url.Values {
	filter := url.Values{}
	for _, name := range []string{"q", "status", "tag", "flash", "batch"} {
		if value := strings.TrimSpace(l.Query.Get(name)); value != "" {
			filter.Set(name, value)
		}
	}
	l.declaredFilters(filter)
	if filter.Has("q") {
		filter.Set("match", l.Query.Get("match"))
	}
	return filter
}

// sameAt is the address of the same products at another path.
func (l Listing) sameAt(path string) change.Address {
	return change.Address{Path: path, Query: l.filter()}
}

// sortedBy returns the list's order as aria-sort names it, and the address
// that a click on the column leads to.
func (l Listing) sortedBy(column catalog.Sort) (order, next string) {
	switch l.Query.Get("sort") {
	case string(column):
		return "ascending", l.With("sort", "-"+string(column), "page", "")
	case "-" + string(column):
		return "descending", l.With("sort", "", "page", "")
	default:
		return "none", l.With("sort", string(column), "page", "")
	}
}

func lifetimesURL(products ...catalog.Listing) string {
	ids := make([]string, len(products))
	for i, product := range products {
		ids[i] = ui.ID(product.ID)
	}
	return "/products/lifetimes?ids=" + strings.Join(ids, ",")
}

// Entry is what the cache holds of a product.
type Entry struct {
	ID int64
	cachesvc.Sighting
	StoredVersion int64
}

// nextOffer is a product's sale that has not yet started, if it has one.
func nextOffer(product catalog.Listing, now time.Time) *catalog.Offer {
	for i, offer := range product.Offers {
		if offer.StartsAt.After(now) {
			return &product.Offers[i]
		}
	}
	return nil
}
