package admin

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
)

// pageTextBytes ends a page early if its products' texts are long.
const pageTextBytes = 4 << 20

// MountProductList adds the list from which a follower of the change log starts.
// now is the database's clock.
func (r *Router) MountProductList(products *catalog.Store, now func() time.Time) {
	// A replica could lack a change that the follower's cursor is already past.
	products = products.FromPrimary()
	r.list("/products", func(ctx context.Context, c echo.Context, page paging) error {
		answer := pageJSON[map[string]json.RawMessage]{Items: []map[string]json.RawMessage{}}
		var size int
		var last int64
		for listing, err := range products.After(ctx, page.after) {
			if err != nil {
				return err
			}
			if len(answer.Items) == page.limit || size > pageTextBytes {
				answer.Next = last
				break
			}
			answer.Items = append(answer.Items, listingJSON(ctx, listing, now()))
			size, last = size+len(listing.Description)+len(listing.Attributes), listing.ID
		}
		return c.JSON(http.StatusOK, answer)
	})
}

// listingJSON is productJSON with the prices as the feed and checkout give them.
func listingJSON(ctx context.Context, listing catalog.Listing, now time.Time) map[string]json.RawMessage {
	inForce, _ := listing.At(now)
	object := productJSON(ctx, listing.Product)
	object["regular_price"], object["price"] = object["price"], jsonString(inForce.PriceText())
	return object
}
