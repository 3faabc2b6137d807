package products

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
)

// lookUpSKUs answers the SKUs of a pasted list with a product, or null, for each.
func (p Pages) lookUpSKUs(c echo.Context) error {
	var skus []string
	if err := json.Unmarshal([]byte(c.FormValue("skus")), &skus); err != nil || len(skus) > view.MaxPastedLines {
		return problem.Malformed("form_unreadable", "The form could not be read. Nothing was changed.")
	}
	spellings := slices.Clone(skus)
	for _, sku := range skus {
		if clean := sheet.CleanSKU(sku); clean != sku {
			spellings = append(spellings, clean)
		}
	}
	matches, err := p.Products.MatchSKUs(c.Request().Context(), spellings)
	if err != nil {
		return err
	}
	declared, err := p.Products.DeclaredFields(c.Request().Context())
	if err != nil {
		return err
	}
	products := make([]*change.Shown, len(skus))
	for i, sku := range skus {
		found, asWritten := matches[sku] // a stored SKU may itself begin with an apostrophe
		if !asWritten {
			found = matches[sheet.CleanSKU(sku)]
		}
		if len(found) == 1 { // the preview explains an ambiguous SKU
			products[i] = new(change.ShownOf(found[0].Product, catalog.FieldsWith(catalog.ForGrid), change.Typed).With(declared, found[0].Values))
		}
	}
	return c.JSON(http.StatusOK, products)
}
