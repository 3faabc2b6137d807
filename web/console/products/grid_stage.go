package products

import (
	"context"
	"errors"
	"net/url"
	"slices"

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
	"github.com/shelflife/shelflife/web/console/internal/edits"
)

// stageGrid leads to the preview, or back to the grid if a cell holds a value
// that is not allowed. Conflicts and faulty pasted lines are for the preview.
func (p Pages) stageGrid(c echo.Context) error {
	ctx, form := c.Request().Context(), c.Request().Form
	edited, err := gridEdits(form)
	if err != nil {
		return err
	}
	items, err := p.itemsOf(ctx, edited)
	if err != nil {
		return err
	}
	var faultyIDs []int64
	draft, refusal := p.Batches.Stage(ctx, edit.Spec(c, batch.FromGrid), batch.ItemsOf(items...))
	if refusal == nil && draft.Invalid > 0 {
		if faultyIDs, refusal = p.faultyCells(ctx, draft.ID, edited); refusal != nil {
			refusal = errors.Join(refusal, p.Batches.Discard(ctx, draft.ID))
		}
	}
	if refusal == nil {
		return console.Redirect(c, change.BatchURL(draft.ID))
	}

	sheet, err := p.sheetAt(ctx, edit.Address(c))
	if err != nil {
		return err
	}
	// A faulty cell may be on another page, so its row joins this one.
	elsewhere, err := p.inOrder(ctx, slices.DeleteFunc(faultyIDs, func(id int64) bool {
		return slices.ContainsFunc(sheet.Products, func(l catalog.Listing) bool { return l.ID == id })
	}))
	if err != nil {
		return err
	}
	sheet.Products = append(elsewhere, sheet.Products...)
	edits.Keep(form, edited...)
	return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Grid(sheet, form) })
}

// gridEdits also reads a page that the first release drew, which has a parameter
// for each cell.
func gridEdits(form url.Values) ([]edits.Edit, error) {
	columns := catalog.FieldsWith(catalog.ForGrid)
	if edits.Sent(form) {
		return edits.Read(form, columns|catalog.FieldAttributes)
	}
	ids, err := parseIDs(form.Get("edited"))
	edited := make([]edits.Edit, len(ids))
	for i, id := range ids {
		edited[i] = edits.FromInputs(form, id, columns, func(name string) string { return view.CellName(name, id) })
	}
	return edited, err
}

func (p Pages) itemsOf(ctx context.Context, edited []edits.Edit) ([]batch.Item, error) {
	ids := make([]int64, len(edited))
	for i, e := range edited {
		ids[i] = e.ID
	}
	products, err := p.Products.ByIDs(ctx, ids)
	items := make([]batch.Item, len(edited))
	for i, e := range edited {
		items[i] = e.Item(products[e.ID].Currency)
	}
	return items, err
}

// faultyCells returns the products with a value that can be mended in the grid,
// and an error that names each such cell. The error is nil if there are none.
func (p Pages) faultyCells(ctx context.Context, draftID int64, edited []edits.Edit) (ids []int64, err error) {
	var problems []error
	for row, err := range p.Batches.AllRows(ctx, draftID, batch.RowFilter{Outcomes: []batch.Outcome{batch.Invalid}}) {
		if err != nil {
			return nil, err
		}
		e := edited[row.Seq-1]
		for _, fault := range row.Problems {
			if _, typed := e.Typed[fault.Field]; typed && e.Line == 0 {
				ids, problems = append(ids, e.ID), append(problems, fault.On(view.CellName(fault.Field, e.ID)))
			}
		}
	}
	if problems == nil {
		return nil, nil
	}
	return ids, errors.Join(append(problems, problem.Invalid("faulty_cells", "Nothing was changed. Look at the marked cells, then preview again."))...)
}
