package products

import (
	"encoding/json"
	"net/http"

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
	found, err := sheet.FindPasted(c.Request().Context(), p.Products, skus)
	if err != nil {
		return err
	}
	declared, err := p.Products.DeclaredFields(c.Request().Context())
	if err != nil {
		return err
	}
	products := make([]*change.Shown, len(skus))
	for i, match := range found {
		if match != nil { // the preview explains an ambiguous SKU
			products[i] = new(change.ShownOf(match.Product, catalog.FieldsWith(catalog.ForGrid), change.Typed).With(declared, match.Values))
		}
	}
	return c.JSON(http.StatusOK, products)
}
