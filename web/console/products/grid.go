package products

import (
	"context"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

// gridRows is how many products the grid shows at a time.
const gridRows = 500

func (p Pages) showGrid(c echo.Context) error {
	sheet, err := p.sheetAt(c.Request().Context(), edit.Address(c))
	if err != nil {
		return err
	}
	return console.Render(c, view.Grid(sheet, ui.Form{}))
}

// sheetAt loads the products that an address names, by id or by filter.
func (p Pages) sheetAt(ctx context.Context, address change.Address) (view.Listing, error) {
	sheet := view.Listing{Paging: change.Paging{Address: address, Size: gridRows}}
	ids, err := parseIDs(address.Query.Get("ids"))
	if err != nil {
		return sheet, err
	}
	if sheet.Declared, err = p.Products.DeclaredFields(ctx); err != nil {
		return sheet, err
	}
	if ids != nil {
		sheet.Total = len(ids)
		sheet.Products, err = p.inOrder(ctx, ids[min(sheet.Offset(), len(ids)):min(sheet.Offset()+gridRows, len(ids))])
		return sheet, err
	}
	except, err := parseIDs(address.Query.Get("except"))
	if err != nil {
		return sheet, err
	}
	sheet.Page, err = p.pageAt(ctx, sheet.Paging)
	sheet.Products = slices.DeleteFunc(sheet.Products, func(l catalog.Listing) bool { return slices.Contains(except, l.ID) })
	return sheet, err
}

func (p Pages) inOrder(ctx context.Context, ids []int64) ([]catalog.Listing, error) {
	found, err := p.Products.ByIDs(ctx, ids)
	var listings []catalog.Listing
	for _, id := range ids {
		if listing, ok := found[id]; ok {
			listings = append(listings, listing)
			delete(found, id)
		}
	}
	return listings, err
}
