package sales

import (
	"cmp"
	"errors"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/sales"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
	"github.com/shelflife/shelflife/web/console/internal/edits"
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

// stageRow leads to the preview of a row's correction, addition or removal, or
// back to the form if it holds a value that is not allowed.
func (p Pages) stageRow(c echo.Context) error {
	ctx, form := c.Request().Context(), c.Request().Form
	return p.withRow(c, func(row view.Row) error {
		typed, err := edits.ReadOne(form, row.Product.ID, catalog.FieldsWith(catalog.ForSales))
		if err != nil {
			return err
		}
		typed.Version = cmp.Or(typed.Version, row.Product.Version) // the first release's page has none
		typed.Fill(form, row.StoredForm().Values)

		draft, err := p.Sales.StageChange(ctx, edit.Spec(c, batch.FromForm), row.Sale.ID, rowItem(row, typed, form.Has("remove")))
		if err == nil && draft.Invalid > 0 {
			_, refusal := p.Batches.Vet(ctx, draft, batch.Options{})
			err = errors.Join(refusal, p.Batches.Discard(ctx, draft.ID))
		}
		if err != nil {
			return console.Refuse(c, err, func(form ui.Form) templ.Component { return view.RowEditor(row, form) })
		}
		return console.Redirect(c, change.BatchURL(draft.ID))
	})
}

func rowItem(row view.Row, typed edits.Edit, remove bool) batch.Item {
	inSale := slices.ContainsFunc(row.Product.Offers, func(offer catalog.Offer) bool { return offer.SaleID == row.Sale.ID })
	switch {
	case remove:
		return batch.Item{ID: typed.ID, Base: typed.Version, LeaveSale: true}
	case !inSale && len(typed.Typed) == 0 && typed.Version == row.Product.Version:
		// Adding a product with nothing changed holds today's price for the sale.
		return batch.Item{ID: typed.ID, Set: catalog.Patch{catalog.FieldPrice: row.Product.PriceText()}}
	default:
		return typed.Item(row.Product.Currency)
	}
}

// withRow finds the sale and the product that a request names. A sale that has
// ended, or a SKU that names no product, leads back to the sale's page.
func (p Pages) withRow(c echo.Context, use func(view.Row) error) error {
	shown, err := p.saleAt(c)
	if err != nil {
		return err
	}
	if !shown.PhaseAt(ui.ViewerOf(c.Request().Context()).Now).Open() {
		return p.page(c, shown, problem.Conflict("sale_over", "Sale %s has ended, so it cannot be changed.", ui.ID(shown.ID)))
	}
	product, err := p.Products.GetBySKU(c.Request().Context(), c.FormValue("sku"))
	if err != nil {
		return p.page(c, shown, err)
	}
	return use(view.Row{Sale: shown, Product: product})
}
