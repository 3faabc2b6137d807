// Package home is the console's front page.
package home

import (
	"context"
	"errors"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/monitor/incident"
	view "github.com/shelflife/shelflife/views/home"
	"github.com/shelflife/shelflife/views/overview"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

const (
	// maxSorted limits the requests and the sales of which the page picks some.
	maxSorted = 200
	// listed is one more than a card shows, so that it can tell if there are more.
	listed = view.Rows + 1
)

// Pages are what the page reads.
type Pages struct {
	Batches   *batch.Store
	Sales     *sale.Store
	Publisher *publish.Publisher
	Incidents *incident.Store
	Setup     overview.Setup
	// Products is read only by the demo.
	Products *catalog.Store
}

// Mount adds the page to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/", p.show)
	if p.Setup.Demo {
		router.Post(access.Editor, view.DemoRequestPath, p.demoRequest)
		router.Get(access.Editor, view.DemoCostsPath, p.demoCosts)
	}
}

func (p Pages) show(c echo.Context) error {
	if c.QueryParams().Has("window") { // the first release had its charts here
		return console.Redirect(c, overview.WindowNamed(c.QueryParam("window")).URL())
	}
	ctx := c.Request().Context()
	var board view.Board
	if err := errors.Join(p.readTasks(ctx, &board), p.readMoving(ctx, &board), p.readAhead(ctx, &board)); err != nil {
		return err
	}
	if console.IsFragment(c) {
		return console.Render(c, view.Live(board))
	}
	return console.Render(c, view.Page(p.Setup, board))
}

func (p Pages) readTasks(ctx context.Context, board *view.Board) (err error) {
	viewer := ui.ViewerOf(ctx)
	if board.Awaiting, err = p.Batches.List(ctx, batch.Query{States: []batch.State{batch.AwaitingApproval}, Limit: maxSorted}); err != nil {
		return err
	}
	if board.Returned, err = p.Batches.Returned(ctx, viewer.Name, viewer.Now.Add(-view.Week), listed); err != nil {
		return err
	}
	pending := []batch.State{batch.Draft, batch.Failed}
	if board.Drafts, err = p.Batches.List(ctx, batch.Query{States: pending, Actor: viewer.Name, Limit: listed}); err != nil {
		return err
	}
	if board.Held, err = p.Batches.List(ctx, batch.Query{States: pending, Source: batch.FromLink, Limit: listed}); err != nil {
		return err
	}
	board.Incidents, err = p.Incidents.Active(ctx)
	return err
}

func (p Pages) readMoving(ctx context.Context, board *view.Board) (err error) {
	// In this order, a batch that arrives meanwhile is not listed twice.
	if board.Visible, err = p.Batches.List(ctx, batch.Query{States: []batch.State{batch.Visible}, Limit: listed}); err != nil {
		return err
	}
	if board.Moving, err = p.Batches.List(ctx, batch.Query{States: []batch.State{batch.Applying, batch.Applied}, Limit: listed}); err != nil {
		return err
	}
	var applied []int64
	for _, b := range board.Moving {
		if b.State == batch.Applied {
			applied = append(applied, b.ID)
		}
	}
	board.Reach, err = p.Publisher.ProgressOfEach(ctx, applied)
	return err
}

func (p Pages) readAhead(ctx context.Context, board *view.Board) (err error) {
	if board.Sales, err = p.Sales.Open(ctx, 0, maxSorted); err != nil {
		return err
	}
	board.Plans, err = p.Batches.Plans(ctx, listed)
	return err
}
