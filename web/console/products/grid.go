package products

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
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
	if ids != nil {
		sheet.Total = len(ids)
		sheet.Products, err = p.inOrder(ctx, ids[min(sheet.Offset(), len(ids)):min(sheet.Offset()+gridRows, len(ids))])
		return sheet, err
	}
	except, err := parseIDs(address.Query.Get("except"))
	if err != nil {
		return sheet, err
	}
	sheet.Page, err = p.Products.List(ctx, queryOf(sheet.Paging))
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

// stageGrid leads to the preview, or back to the grid if any cell is at fault.
func (p Pages) stageGrid(c echo.Context) error {
	ctx := c.Request().Context()
	ids, err := parseIDs(c.FormValue("edited"))
	if err != nil {
		return err
	}
	edited, err := p.inOrder(ctx, ids)
	if err != nil {
		return err
	}
	draft, refusal := p.Batches.Stage(ctx, edit.Spec(c, batch.FromGrid), batch.ItemsOf(editedRows(c, edited)...))
	if refusal == nil && draft.Faulty() > 0 {
		refusal = errors.Join(p.faultyCells(ctx, draft.ID), p.Batches.Discard(ctx, draft.ID))
	}
	if refusal == nil {
		return console.Redirect(c, change.BatchURL(draft.ID))
	}

	sheet, err := p.sheetAt(ctx, edit.Address(c))
	if err != nil {
		return err
	}
	for _, product := range edited { // also those that have left the page meanwhile
		if !slices.ContainsFunc(sheet.Products, func(l catalog.Listing) bool { return l.ID == product.ID }) {
			sheet.Products = append(sheet.Products, product)
		}
	}
	return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Grid(sheet, form) })
}

func editedRows(c echo.Context, products []catalog.Listing) []batch.Item {
	form := c.Request().PostForm
	items := make([]batch.Item, len(products))
	for i, product := range products {
		typed := catalog.Patch{}
		for field := range catalog.FieldsWith(catalog.ForGrid).Each() {
			if name := view.CellName(field.String(), product.ID); form.Has(name) {
				typed[field] = form.Get(name)
			}
		}
		version, _ := strconv.ParseInt(form.Get(view.CellName("version", product.ID)), 10, 64) // none checks nothing
		items[i] = edit.Item(product.ID, version, typed, product.Currency)
	}
	return items
}

// faultyCells returns a draft's problems, each blaming the cell that it is about.
func (p Pages) faultyCells(ctx context.Context, draftID int64) error {
	var problems []error
	for row, err := range p.Batches.AllRows(ctx, draftID, batch.RowFilter{Outcomes: batch.Faulty()}) {
		if err != nil {
			return err
		}
		for _, fault := range row.Problems {
			problems = append(problems, fault.On(view.CellName(fault.Field, row.ProductID)))
		}
	}
	return errors.Join(append(problems, problem.Invalid("faulty_cells", "Nothing was changed. Look at the marked cells, then preview again."))...)
}
