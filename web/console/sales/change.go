package sales

import (
	"errors"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/sales"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) stageEnd(c echo.Context) error {
	ending, err := p.saleAt(c)
	if err != nil {
		return err
	}
	draft, err := p.Sales.StageEnd(c.Request().Context(), edit.Spec(c, batch.FromForm), ending.ID)
	if err != nil {
		return p.page(c, ending, err)
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

func (p Pages) showRow(c echo.Context) error {
	return p.withRow(c, func(row view.Row) error {
		return console.Render(c, view.RowEditor(row, row.StoredForm()))
	})
}

// stageRow leads to the preview of a row's correction, addition or removal.
func (p Pages) stageRow(c echo.Context) error {
	ctx := c.Request().Context()
	return p.withRow(c, func(row view.Row) error {
		item := batch.Item{ID: row.Product.ID, LeaveSale: true}
		if c.FormValue("remove") == "" {
			typed := catalog.Patch{}
			for field := range catalog.SaleFields.Each() {
				typed[field] = c.FormValue(field.String())
			}
			item = edit.Item(row.Product.ID, 0, typed, row.Product.Currency)
		}
		draft, err := p.Sales.StageChange(ctx, edit.Spec(c, batch.FromForm), row.Sale.ID, item)
		if err == nil && draft.Faulty() > 0 {
			_, refusal := p.Batches.Vet(ctx, draft, batch.Options{})
			err = errors.Join(refusal, p.Batches.Discard(ctx, draft.ID))
		}
		if err != nil {
			return console.Refuse(c, err, func(form ui.Form) templ.Component { return view.RowEditor(row, form) })
		}
		return console.Redirect(c, change.BatchURL(draft.ID))
	})
}

// withRow finds the sale and the product that a request names. A SKU that
// names none leads back to the sale's page.
func (p Pages) withRow(c echo.Context, use func(view.Row) error) error {
	shown, err := p.saleAt(c)
	if err != nil {
		return err
	}
	product, err := p.Products.GetBySKU(c.Request().Context(), c.FormValue("sku"))
	if err != nil {
		return p.page(c, shown, err)
	}
	return use(view.Row{Sale: shown, Product: product})
}
