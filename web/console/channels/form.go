package channels

import (
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
	view "github.com/shelflife/shelflife/views/channels"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

func showNew(c echo.Context) error {
	blank := incident.Channel{MinSeverity: incident.Warning, Lang: ui.ViewerOf(c.Request().Context()).Printer.Lang}
	return console.Render(c, view.New(chosenKind(c), view.FormOf(blank)))
}

func (p pages) add(c echo.Context) error {
	if _, err := p.store.AddChannel(c.Request().Context(), typedChannel(c), console.Actor(c)); err != nil {
		return console.Refuse(c, err, func(form ui.Form) templ.Component { return view.New(chosenKind(c), form) })
	}
	return p.saved(c)
}

func (p pages) showEdit(c echo.Context) error {
	channel, log, err := p.channelAndLog(c)
	if err != nil {
		return err
	}
	form := view.FormOf(channel.Channel)
	form.Values.Set("seen", channel.Fingerprint)
	return console.Render(c, view.Edit(channel, form, log))
}

func (p pages) update(c echo.Context) error {
	channel, log, err := p.channelAndLog(c)
	if err != nil {
		return err
	}
	typed := typedChannel(c)
	typed.ID = channel.ID
	if err := p.store.UpdateChannelFrom(c.Request().Context(), typed, c.FormValue("seen"), console.Actor(c)); err != nil {
		if problem.HasCode(err, incident.CodeChannelStale) {
			c.Request().Form.Set("seen", channel.Fingerprint) // they have now been told, so saving again is a choice
		}
		return console.Refuse(c, err, func(form ui.Form) templ.Component { return view.Edit(channel, form, log) })
	}
	return p.saved(c)
}

func (p pages) saved(c echo.Context) error {
	p.desk.Refresh(c.Request().Context()) // so that it is in memory, should the database fail now
	return console.Done(c, "/channels", i18n.Say("The channel has been saved. Send a test to be sure of it."))
}

func (p pages) channelAndLog(c echo.Context) (incident.ListedChannel, []incident.Delivery, error) {
	ctx := c.Request().Context()
	id, err := web.ID(c)
	if err != nil {
		return incident.ListedChannel{}, nil, err
	}
	channel, err := p.store.Channel(ctx, id)
	if err != nil {
		return channel, nil, err
	}
	log, err := p.store.Deliveries(ctx, incident.DeliveryFilter{ChannelID: id, Limit: logLines})
	return channel, log, err
}

// chosenKind is the tab to show: the first, unless the request names another.
func chosenKind(c echo.Context) notify.Kind {
	kinds := notify.Kinds()
	return kinds[max(0, slices.Index(kinds, notify.Kind(c.FormValue("kind"))))]
}

func typedChannel(c echo.Context) incident.Channel {
	field := func(name string) string { return strings.TrimSpace(c.FormValue(name)) }
	var events []string
	for _, event := range incident.EventTypes() {
		if field(string(event)) != "" {
			events = append(events, string(event))
		}
	}
	return incident.Channel{
		Name: field("name"),
		Target: notify.Target{
			Kind: notify.Kind(field("kind")), URL: field("url"), Secret: field("secret"), From: field("from"), To: field("to"),
		},
		MinSeverity: incident.Severity(field("min_severity")),
		Lang:        i18n.Lang(field("lang")),
		Prefixes:    incident.Prefixes(field("prefixes")),
		Events:      incident.Subscription(strings.Join(events, " ")),
		Paused:      field("paused") != "",
	}
}
