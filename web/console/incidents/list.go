package incidents

import (
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/incidents"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

const pageSize = 50

func (p Pages) showList(c echo.Context) error {
	ctx := c.Request().Context()
	list := view.List{Embedded: p.Embedded, Demo: p.PlayRogue != nil, Filter: incident.Filter{
		Kind: incident.Kind(c.QueryParam("kind")), State: incident.State(c.QueryParam("state")), Limit: pageSize + 1,
	}}
	list.Filter.Before = change.Trail{Address: edit.Address(c)}.Before()
	found, err := p.Store.List(ctx, list.Filter)
	if err != nil {
		return err
	}
	list.Incidents, list.More = found[:min(len(found), pageSize)], len(found) > pageSize
	if console.IsFragment(c) {
		return renderIfChanged(c, list.Version(), list.Live())
	}

	if list.Silences, err = p.Store.Silences(ctx); err != nil {
		return err
	}
	channels, err := p.Store.Channels(ctx)
	if err != nil {
		return err
	}
	list.Unheard = !slices.ContainsFunc(channels, func(channel incident.ListedChannel) bool { return !channel.Paused })
	return console.Render(c, list.Page())
}
