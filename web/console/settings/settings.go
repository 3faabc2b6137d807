// Package settings has the settings page.
package settings

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/samples"
	view "github.com/shelflife/shelflife/views/settings"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the settings page and what it needs.
type Pages struct {
	Settings  *settings.Store
	Publisher *publish.Publisher
	HotKeys   func(n int) []cachesvc.HotKey[int64]
	Samples   *samples.Store
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/settings", p.show)
	router.Get(access.Viewer, "/settings/trade", p.showTrade)
	router.Post(access.Admin, "/settings", p.save)
}

func (p Pages) show(c echo.Context) error {
	current, revision := p.Settings.Revision()
	trade, err := p.trade(c.Request().Context(), current.Form())
	if err != nil {
		return err
	}
	values := url.Values{view.RevisionField: {strconv.FormatInt(revision, 10)}}
	for field, value := range current.Form() {
		values.Set(field, value)
	}
	return console.Render(c, view.Page(ui.Form{Values: values}, trade, revision > 0))
}

func (p Pages) showTrade(c echo.Context) error {
	trade, err := p.trade(c.Request().Context(), typed(c.QueryParams()))
	if err != nil {
		return err
	}
	return console.Render(c, view.TradeCard(trade))
}

func (p Pages) save(c echo.Context) error {
	ctx, values := c.Request().Context(), c.Request().Form
	if !values.Has(settings.FieldApproval) { // the first release's page has none, and must not switch it off
		values.Set(settings.FieldApproval, string(p.Settings.Current().Approval))
	}
	next, refusal := p.Settings.Parse(typed(values))
	if refusal == nil {
		revision, _ := strconv.ParseInt(values.Get(view.RevisionField), 10, 64) // a mangled one is a stale one
		refusal = p.Settings.Save(ctx, next, revision, console.Actor(c))
	}
	if refusal == nil {
		return console.Done(c, "/settings", i18n.Say("Saved. Every instance follows within a second or two."))
	}
	if problem.HasCode(refusal, settings.CodeStale) {
		if err := p.Settings.Sync(ctx); err != nil {
			return err
		}
		// They have now been told, so saving again is a choice.
		_, revision := p.Settings.Revision()
		values.Set(view.RevisionField, strconv.FormatInt(revision, 10))
	}
	trade, err := p.trade(ctx, typed(values))
	if err != nil {
		return err
	}
	_, revision := p.Settings.Revision()
	return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.Page(form, trade, revision > 0) })
}

func typed(values url.Values) settings.Form {
	form := settings.Form{}
	for field := range values {
		form[field] = values.Get(field)
	}
	return form
}
