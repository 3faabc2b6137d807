package products

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web"
)

// ParseFilter reads the product list's query: q, match, status, tag, flash and batch.
// listview.Store.Subset reads the rest.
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
	if text := query.Get("batch"); text != "" {
		var err error
		if filter.BatchID, err = web.ParseID(text); err != nil {
			filter.BatchID = -1 // matches nothing, where zero would match everything
		}
	}
	return filter
}

// filterOf reads the whole of the list's query.
func (p Pages) filterOf(ctx context.Context, query url.Values) (filter catalog.Filter, err error) {
	filter = ParseFilter(query)
	filter.Subset, err = p.Views.Subset(ctx, query)
	return filter, err
}

// pageAt returns the page of products that an address names.
func (p Pages) pageAt(ctx context.Context, paging change.Paging) (catalog.Page, error) {
	filter, err := p.filterOf(ctx, paging.Query)
	if err != nil {
		return catalog.Page{}, err
	}
	sort, descending := strings.CutPrefix(paging.Query.Get("sort"), "-")
	return p.Products.List(ctx, catalog.Query{
		Filter: filter, Sort: catalog.Sort(sort), Descending: descending,
		Offset: paging.Offset(), Limit: paging.Size,
	})
}

// maxTicked limits the products that are named one by one.
const maxTicked = 5000

// parseIDs reads a list such as "1,2,3".
func parseIDs(list string) ([]int64, error) {
	var ids []int64
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		id, err := web.ParseID(text)
		if err != nil {
			return nil, err
		}
		if ids = append(ids, id); len(ids) > maxTicked {
			return nil, problem.TooLarge("too_many_ticked", "At most %s products can be ticked one by one. Filter the list and select all matches instead.", strconv.Itoa(maxTicked))
		}
	}
	return ids, nil
}
