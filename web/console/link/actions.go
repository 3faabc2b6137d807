package link

import (
	"cmp"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) pause(c echo.Context) error {
	if err := p.Link.Pause(c.Request().Context(), console.Actor(c)); err != nil {
		return err
	}
	return console.Redirect(c, "/link")
}

func (p Pages) resume(c echo.Context) error {
	if err := p.Link.Resume(c.Request().Context(), console.Actor(c)); err != nil {
		return err
	}
	return console.Redirect(c, "/link")
}

func (p Pages) compare(c echo.Context) error {
	if err := p.Link.CompareNow(c.Request().Context()); err != nil {
		return err
	}
	return console.Done(c, "/link", i18n.Say("Every row will now be compared with its product."))
}

// takeTheirs leads to a preview, where the guards apply as to any edit.
func (p Pages) takeTheirs(c echo.Context) error {
	selection, err := selectionOf(c)
	if err != nil {
		return err
	}
	draft, err := p.Link.TakeTheirs(c.Request().Context(), edit.Spec(c, batch.FromForm), selection)
	if err != nil {
		return p.page(c, err)
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

func (p Pages) keepOurs(c echo.Context) error {
	selection, err := selectionOf(c)
	if err != nil {
		return err
	}
	if err := p.Link.KeepOurs(c.Request().Context(), console.Actor(c), selection); err != nil {
		return p.page(c, err)
	}
	return console.Done(c, "/link", i18n.Say("Shelflife's values stay. Those that the link writes back are on their way to the table."))
}

func selectionOf(c echo.Context) (link.Selection, error) {
	id, badID := strconv.ParseInt(c.FormValue("product"), 10, 64)
	seenAt, badTime := time.Parse(time.RFC3339Nano, c.FormValue("seen_at"))
	if cmp.Or(badID, badTime) != nil {
		return link.Selection{}, problem.Malformed("form_unreadable", "The form could not be read. Nothing was changed.")
	}
	return link.Selection{ProductID: id, SeenAt: seenAt}, nil
}
