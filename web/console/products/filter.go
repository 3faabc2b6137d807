package products

import (
	"net/url"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
)

// ParseFilter reads the product list's query: q, match, status, tag and flash.
func ParseFilter(query url.Values) catalog.Filter {
	filter := catalog.Filter{
		Search:      query.Get("q"),
		Anywhere:    query.Get("match") == "anywhere",
		Status:      catalog.Status(query.Get("status")),
		CampaignTag: query.Get("tag"),
	}
	if on, err := strconv.ParseBool(query.Get("flash")); err == nil {
		filter.FlashSale = &on
	}
	return filter
}
