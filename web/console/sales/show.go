package sales

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/sales"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

const (
	pageRows = 50
	// listedPlans limits the planned changes on the timeline, which are all on its first page.
	listedPlans = 200
)

func (p Pages) list(c echo.Context) error {
	list := view.Listing{Paging: change.Paging{Address: edit.Address(c), Size: pageRows}, Past: c.QueryParam("show") == "past"}
	read := p.Sales.Open
	if list.Past {
		read = p.Sales.Closed
	}
	found, err := read(c.Request().Context(), list.Offset(), list.Size+1)
	if err != nil {
		return err
	}
	list.Sales, list.GoesOn = found[:min(len(found), list.Size)], len(found) > list.Size
	if !list.Past && list.Number() == 1 {
		if list.Plans, err = p.Batches.Plans(c.Request().Context(), listedPlans); err != nil {
			return err
		}
	}
	return console.Render(c, view.List(list))
}

func (p Pages) show(c echo.Context) error {
	shown, err := p.saleAt(c)
	if err != nil {
		return err
	}
	return p.page(c, shown, nil)
}

// page shows a sale, with the reason if an action on it was refused.
func (p Pages) page(c echo.Context, shown sale.Sale, refusal error) (err error) {
	ctx := c.Request().Context()
	address := change.Address{Path: change.SaleURL(shown.ID), Query: c.QueryParams()}
	page := view.Page{Sale: shown, Paging: change.Paging{Address: address, Size: pageRows}}
	if page.Rows, err = p.Sales.Rows(ctx, shown, page.Offset(), page.Size); err != nil {
		return err
	}
	applied := batch.Query{SaleID: shown.ID, States: []batch.State{batch.Applied, batch.Visible}, Limit: pageRows}
	if page.Batches, err = p.Batches.List(ctx, applied); err != nil {
		return err
	}
	if refusal != nil {
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Sale(page, form) })
	}
	return console.Render(c, view.Sale(page, ui.Form{}))
}

func (p Pages) saleAt(c echo.Context) (sale.Sale, error) {
	id, err := web.ID(c)
	if err != nil {
		return sale.Sale{}, err
	}
	return p.Sales.Get(c.Request().Context(), id)
}
