package incidents

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/incident"
	view "github.com/shelflife/shelflife/views/incidents"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

func (p Pages) acknowledge(c echo.Context) error {
	seen, _ := strconv.ParseInt(c.FormValue("seen"), 10, 64) // the first release's pages send none
	acknowledge := func(ctx context.Context, id int64, actor string) error {
		return p.Store.AcknowledgeCount(ctx, id, seen, actor)
	}
	return p.respond(c, acknowledge, i18n.Say("Acknowledged. Channels hear of it again only when it ends, or grows much larger."))
}

func (p Pages) resolve(c echo.Context) error {
	return p.respond(c, p.Store.Resolve, i18n.Say("Resolved. If it happens again, that is a new incident."))
}

func (p Pages) respond(c echo.Context, act func(ctx context.Context, id int64, actor string) error, done i18n.Phrase) error {
	ctx := c.Request().Context()
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := act(ctx, id, console.Actor(c)); err != nil {
		return err
	}
	p.Desk.Refresh(ctx)
	if console.IsFragment(c) { // from the banner, over a page that may hold unsaved work
		return c.NoContent(http.StatusNoContent)
	}
	return console.Done(c, view.Path(id), done)
}

func (p Pages) silence(c echo.Context) error {
	length, err := typedDuration(c)
	if err != nil {
		return err
	}
	if err := p.Store.Silence(c.Request().Context(), incident.Kind(c.FormValue("kind")), length, console.Actor(c)); err != nil {
		return err
	}
	return console.Redirect(c, console.LocalPath(cmp.Or(c.FormValue("next"), "/incidents")))
}
