// Package link has the page of the link to the shop's own table.
package link

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/link"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

const pageRows = 50

// Pages are the link's page and actions, with what they need.
type Pages struct {
	Link    *link.Store
	Batches *batch.Store
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/link", func(c echo.Context) error { return p.page(c, nil) })
	router.Get(access.Viewer, "/link/batches/:id", p.writtenBack)
	router.Post(access.Editor, "/link/pause", p.pause)
	router.Post(access.Editor, "/link/resume", p.resume)
	router.Post(access.Editor, "/link/compare", p.compare)
	router.Post(access.Editor, "/link/take", p.takeTheirs)
	router.Post(access.Editor, "/link/keep", p.keepOurs)
}

// page shows the link, with the reason if an action on it was refused.
func (p Pages) page(c echo.Context, refusal error) (err error) {
	ctx := c.Request().Context()
	page := view.Page{Paging: change.Paging{Address: change.Address{Path: "/link", Query: c.QueryParams()}, Size: pageRows}}
	if page.Status, err = p.Link.Status(ctx); err != nil {
		return err
	}
	if page.Shown, page.Products, err = p.Link.Notes(ctx, page.Kinds(), page.Offset(), page.Size); err != nil {
		return err
	}
	if refusal != nil {
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Link(page, form) })
	}
	return console.Render(c, view.Link(page, ui.Form{}))
}

// writtenBack is polled by a batch's page.
func (p Pages) writtenBack(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if !console.IsFragment(c) {
		return console.Redirect(c, change.BatchURL(id))
	}
	b, err := p.Batches.Get(c.Request().Context(), id)
	if err != nil {
		return err
	}
	progress, err := p.Link.WrittenBack(c.Request().Context(), b)
	if err != nil {
		return err
	}
	return console.Render(c, view.WrittenBack(b, progress))
}
