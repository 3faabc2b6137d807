// Package overview is the monitoring page: what customers are getting,
// and what that costs the database, over all instances.
package overview

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/samples"
	view "github.com/shelflife/shelflife/views/overview"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

// maxMarks is how many batches, and how many incidents, the charts mark.
const maxMarks = 60

// Pages are what the page reads.
type Pages struct {
	Samples   *samples.Store
	Batches   *batch.Store
	Publisher *publish.Publisher
	Incidents *incident.Store
	Setup     view.Setup
}

// Mount adds the page to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/monitoring", p.show)
}

func (p Pages) show(c echo.Context) error {
	board, err := p.read(c.Request().Context(), view.WindowNamed(c.QueryParam("window")))
	if err != nil {
		return err
	}
	if console.IsFragment(c) {
		return console.Render(c, view.Live(board))
	}
	return console.Render(c, view.Page(p.Setup, board))
}

func (p Pages) read(ctx context.Context, window view.Window) (board view.Board, err error) {
	now := ui.ViewerOf(ctx).Now
	board.Window = window
	if board.Points, err = p.Samples.Between(ctx, now.Add(-window.Length), now); err != nil {
		return board, err
	}
	if board.LastMinute, err = p.Samples.Recent(ctx, time.Minute); err != nil {
		return board, err
	}
	if board.LongestWait, err = p.Publisher.LongestWait(ctx); err != nil {
		return board, err
	}
	if board.Batches, err = p.Batches.List(ctx, batch.Query{States: []batch.State{batch.Applied, batch.Visible}, Limit: maxMarks}); err != nil {
		return board, err
	}
	board.Incidents, err = p.Incidents.List(ctx, incident.Filter{Limit: maxMarks})
	return board, err
}
