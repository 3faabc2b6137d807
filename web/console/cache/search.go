package cache

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
	view "github.com/shelflife/shelflife/views/cache"
)

const maxSearchLength = 255

func typedSearch(c echo.Context) (string, error) {
	text := strings.TrimSpace(c.QueryParam("q"))
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) > maxSearchLength {
		return "", problem.Malformed("search_invalid", "Search for text of at most 255 characters.").On("q")
	}
	return text, nil
}

// search fills the page with the products that match, whether or not they are cached.
func (p Pages) search(ctx context.Context, page *view.Keys) error {
	found, err := p.Products.List(ctx, catalog.Query{Filter: catalog.Filter{Search: page.Search}, Sort: catalog.SortID, Limit: keysPerPage})
	if err != nil {
		return err
	}
	var ids []int64
	if id, ok := p.namedID(page.Search); ok {
		ids = append(ids, id) // it may have an entry and no product
	}
	for _, product := range found.Products {
		if !slices.Contains(ids, product.ID) {
			ids = append(ids, product.ID)
		}
	}
	err = p.addRows(ctx, page, ids)
	page.Rows = slices.DeleteFunc(page.Rows, func(row view.Key) bool { return row.Product.ID == 0 && !row.Cached && !row.Unusable })
	page.MoreMatches = found.Total > keysPerPage
	return err
}

// namedID reads text as an id, or as the key of one.
func (p Pages) namedID(text string) (int64, bool) {
	if p.Keys != nil {
		if id, ok := p.Keys.ID(text); ok {
			return id, true
		}
	}
	id, err := strconv.ParseInt(text, 10, 64)
	return id, err == nil && id > 0
}
