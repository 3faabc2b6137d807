package batches

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	view "github.com/shelflife/shelflife/views/batches"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

const (
	pageRows = 50
	// awaiting is a query parameter on the page of a running apply. If the batch
	// commits before that page is drawn, it redirects as the progress bar would.
	awaiting = "awaiting"
)

func (p Pages) show(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	return p.page(c, id, nil)
}

// page shows a batch, with the reason if an action on it was refused.
func (p Pages) page(c echo.Context, id int64, refusal error) (err error) {
	ctx := c.Request().Context()
	page := view.Page{Paging: change.Paging{Address: change.Address{Path: change.BatchURL(id), Query: c.QueryParams()}, Size: pageRows}}
	if page.Batch, err = p.Batches.Recheck(ctx, id); err != nil {
		return err
	}
	if c.QueryParams().Has(awaiting) && page.State != batch.Applying {
		return console.Redirect(c, destination(page.Batch))
	}
	if page.Terms, err = edit.Terms(ctx, p.Settings, p.Publisher); err != nil {
		return err
	}
	if page.NeedsApproval, err = p.needsApproval(ctx, page.Batch); err != nil {
		return err
	}
	if page.Guarded > 0 && !page.State.Committed() {
		if page.GuardCounts, err = p.Batches.CountGuards(ctx, id); err != nil {
			return err
		}
	}
	if err := p.readPlan(ctx, &page); err != nil {
		return err
	}
	if p.Link != nil {
		if page.WrittenBack, err = p.Link.WrittenBack(ctx, page.Batch); err != nil {
			return err
		}
	}
	if tab := page.Tab(); tab.Count > 0 {
		if page.Shown, err = p.Batches.Rows(ctx, id, tab.Filter, page.Offset(), page.Size); err != nil {
			return err
		}
	}
	if page.Preceded > 0 {
		if page.PricesAtStart, err = p.Batches.PricesAtStart(ctx, page.Batch, page.Shown); err != nil {
			return err
		}
	}
	if refusal != nil {
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Batch(page, form) })
	}
	return console.Render(c, view.Batch(page, ui.Form{}))
}

// state is polled by a batch's page, which says what state it shows. It answers
// with progress while the batch applies, and with a redirect once it has, or has
// stopped awaiting approval.
func (p Pages) state(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	b, err := p.Batches.Get(c.Request().Context(), id)
	switch shown := batch.State(c.QueryParam("shown")); {
	case err != nil:
		return err
	case b.State == shown && (shown == batch.Applied || shown == batch.AwaitingApproval):
		return c.NoContent(http.StatusNoContent)
	case b.State == shown:
		return console.Render(c, view.Progress(b))
	case shown == batch.Applied:
		return console.Render(c, view.LiveState(b))
	default:
		return console.Redirect(c, destination(b))
	}
}

// destination is where to go on from an apply: a sale has a page of its own.
func destination(b batch.Batch) string {
	ofSale := b.Kind.OfSale() && b.UndoOf == 0
	switch {
	case ofSale && b.State.Committed():
		return change.SaleURL(b.SaleID)
	case ofSale && b.State == batch.Applying:
		return change.BatchURL(b.ID) + "?" + awaiting
	default:
		return change.BatchURL(b.ID)
	}
}
