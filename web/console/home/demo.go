package home

import (
	"bytes"
	"encoding/csv"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web/console"
)

// DemoColleague is the demo's second user, without whom nobody could try approval.
const DemoColleague = "colleague"

// demoProducts are those that the demo's examples are about.
var demoProducts = []int64{1, 2, 3, 4, 5, 6}

// demoRequest has the colleague ask for approval of a price cut, even while approval is off.
func (p Pages) demoRequest(c echo.Context) error {
	ctx := c.Request().Context()
	draft, err := p.Batches.StageRule(ctx, batch.Spec{Actor: DemoColleague, Source: batch.FromRule},
		batch.Selection{IDs: demoProducts}, batch.Rule{Price: batch.PriceRule{Op: batch.LowerPercent, Value: "15"}})
	if err != nil {
		return err
	}
	if _, err := p.Batches.ApplyOrDiscard(ctx, draft.ID, batch.Options{Confirm: true, SkipErrors: true, AskApproval: true}); err != nil {
		return err
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

// demoCosts sends a supplier's sheet, which asks a tenth more than the samples cost now.
func (p Pages) demoCosts(c echo.Context) error {
	products, err := p.Products.ByIDs(c.Request().Context(), demoProducts)
	if err != nil {
		return err
	}
	rows := [][]string{{"Item No.", "Unit price"}}
	for _, id := range demoProducts {
		// A SKU that staff have typed could be a formula to a spreadsheet.
		if product := products[id]; product.Cost > 0 && product.SKU == catalog.Sample(id).SKU {
			rows = append(rows, []string{product.SKU, product.Currency.Format(product.Cost + product.Cost/10)})
		}
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	c.Response().Header().Set("Content-Disposition", `attachment; filename="supplier-costs.csv"`)
	return c.Blob(http.StatusOK, "text/csv; charset=utf-8", file.Bytes())
}
