// Package visibility serves the live panel that tells when customers will see a
// batch. The batch and sale pages embed it.
package visibility

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/visibility"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the panel and what it needs.
type Pages struct {
	Batches   *batch.Store
	Publisher *publish.Publisher
	Settings  *settings.Store
}

// Mount adds the panel to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/visibility/:id", p.show)
	router.Post(access.Editor, "/visibility/:id/publish", p.publishNow)
}

func (p Pages) show(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if !console.IsFragment(c) {
		return console.Redirect(c, "/batches/"+strconv.FormatInt(id, 10))
	}
	page := change.Paging{Address: change.Address{Query: c.QueryParams()}}.Number()
	panel, err := p.panel(c.Request().Context(), id, page, c.QueryParam("brief") != "")
	if err != nil {
		return err
	}
	return console.Render(c, view.Live(panel))
}

func (p Pages) publishNow(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.Publisher.PublishNow(c.Request().Context(), id, console.Actor(c)); err != nil {
		return err
	}
	return p.show(c)
}

func (p Pages) panel(ctx context.Context, id int64, page int, brief bool) (panel view.Panel, err error) {
	panel.Settings, panel.Brief = p.Settings.Current(), brief
	if panel.Batch, err = p.Batches.Get(ctx, id); err != nil {
		return panel, err
	}
	if panel.Progress, err = p.Publisher.Progress(ctx, id); err != nil {
		return panel, err
	}
	if !brief {
		if panel.Curve, err = p.Publisher.Curve(ctx, panel.Progress); err != nil {
			return panel, err
		}
		panel.Page = min(page, max(panel.Pages(), 1))
		if panel.Rows, err = p.Publisher.Rows(ctx, panel.Progress, (panel.Page-1)*view.RowsPerPage, view.RowsPerPage); err != nil {
			return panel, err
		}
	}
	if start := panel.SaleStart(); !start.IsZero() {
		if panel.Ready, err = p.Publisher.VisibleAt(ctx, panel.Progress, start); err != nil {
			return panel, err
		}
	}
	if panel.Batch.UndoOf != 0 {
		shown := make([]int64, len(panel.Rows))
		for i, row := range panel.Rows {
			shown[i] = row.ProductID
		}
		panel.Exposure, err = p.Publisher.Exposure(ctx, panel.Batch, shown)
	}
	return panel, err
}
