package channels

import (
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/incident"
	view "github.com/shelflife/shelflife/views/channels"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

func (p pages) showList(c echo.Context) error { return p.listPage(c, nil) }

func (p pages) remove(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.store.RemoveChannel(c.Request().Context(), id, console.Actor(c)); err != nil {
		return p.listPage(c, err)
	}
	return console.Done(c, "/channels", i18n.Say("The channel has been removed."))
}

func (p pages) listPage(c echo.Context, refusal error) error {
	ctx := c.Request().Context()
	channels, err := p.store.Channels(ctx)
	if err != nil {
		return err
	}
	log, err := p.store.Deliveries(ctx, incident.DeliveryFilter{Limit: logLines})
	if err != nil {
		return err
	}
	silences, err := p.store.Silences(ctx)
	if err != nil {
		return err
	}
	page := view.Overview{Channels: channels, Silences: silences, Log: log}.Page
	if refusal != nil {
		return console.Refuse(c, refusal, page)
	}
	return console.Render(c, page(ui.Form{}))
}
