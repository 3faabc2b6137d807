package admin

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web"
)

const (
	// maxPrices is no more than the catalogue reads in one snapshot.
	maxPrices    = 500
	priceTimeout = 5 * time.Second
)

type priceJSON struct {
	ID           int64            `json:"id"`
	SKU          string           `json:"sku"`
	Price        string           `json:"price"`
	RegularPrice string           `json:"regular_price"`
	PriorPrice   string           `json:"prior_price,omitempty"`
	Currency     catalog.Currency `json:"currency"`
	Version      int64            `json:"version"`
	SaleEndsAt   *instant         `json:"sale_ends_at,omitempty"`
}

type pricesJSON[K any] struct {
	Items   []priceJSON `json:"items"`
	Missing []K         `json:"missing"`
}

// MountPrices adds the route from which checkout takes its prices. now is the
// database's clock.
func (r *Router) MountPrices(products *catalog.Store, now func() time.Time) {
	products = products.FromPrimary()
	r.get("/prices", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), priceTimeout)
		defer cancel()
		query := c.QueryParams()
		idTexts, skus := splitLists(query["ids"]), append(splitLists(query["skus"]), query["sku"]...)
		switch {
		case (len(idTexts) == 0) == (len(skus) == 0):
			return problem.Malformed("ids_or_skus", "Give either ids or skus, such as ids=1,2,3.").On("ids")
		case len(idTexts)+len(skus) > maxPrices:
			return problem.Malformed("too_many_ids", "Ask for at most %s prices at a time.", strconv.Itoa(maxPrices)).On("ids")
		case len(skus) > 0:
			found, err := products.MatchSKUs(ctx, skus)
			if err != nil {
				return err
			}
			return c.JSON(http.StatusOK, quote(skus, unambiguous(found), now()))
		}
		ids := make([]int64, len(idTexts))
		for i, text := range idTexts {
			var err error
			if ids[i], err = web.ParseID(text); err != nil {
				return problem.All(err)[0].On("ids")
			}
		}
		found, err := products.ByIDs(ctx, ids)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, quote(ids, found, now()))
	})
}

func splitLists(lists []string) []string {
	var all []string
	for entry := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			all = append(all, entry)
		}
	}
	return all
}

func unambiguous(matches map[string][]catalog.Listing) map[string]catalog.Listing {
	found := make(map[string]catalog.Listing, len(matches))
	for sku, listings := range matches {
		if len(listings) == 1 {
			found[sku] = listings[0]
		}
	}
	return found
}

// quote prices each product once, in the order asked. A withdrawn one is missing.
func quote[K comparable](asked []K, found map[K]catalog.Listing, now time.Time) pricesJSON[K] {
	answer := pricesJSON[K]{Items: []priceJSON{}, Missing: []K{}}
	seen, priced := map[K]bool{}, map[int64]bool{}
	for _, name := range asked {
		listing := found[name]
		if seen[name] || priced[listing.ID] {
			continue
		}
		if seen[name] = true; listing.Status != catalog.OnSale {
			answer.Missing = append(answer.Missing, name)
			continue
		}
		priced[listing.ID] = true
		values, offer := listing.At(now)
		price := priceJSON{
			ID: listing.ID, SKU: listing.SKU, Price: values.PriceText(), RegularPrice: listing.RegularAt(now).PriceText(),
			Currency: listing.Currency, Version: listing.Version,
		}
		if offer != nil {
			price.SaleEndsAt = (*instant)(offer.EndsAt)
			price.PriorPrice = amountText(offer.PriorPrice, listing.Currency)
		}
		answer.Items = append(answer.Items, price)
	}
	return answer
}

// amountText is empty for nil.
func amountText(amount *catalog.Amount, currency catalog.Currency) string {
	if amount == nil {
		return ""
	}
	return currency.Format(*amount)
}
