package products

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	view "github.com/shelflife/shelflife/views/products"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

func showPaste(c echo.Context) error { return console.Render(c, view.Paste(ui.Form{})) }

// paste leads to the list of the pasted products, with all of them selected.
func (p Pages) paste(c echo.Context) error {
	list, err := p.Views.Paste(c.Request().Context(), c.FormValue("skus"))
	if err != nil {
		return console.Refuse(c, err, view.Paste)
	}
	return console.Redirect(c, change.Address{Path: "/products"}.With(listview.ListParam, ui.ID(list.ID), "select", "all"))
}

// saveView leaves the form in the browser if it is refused.
func (p Pages) saveView(c echo.Context) error {
	ctx := c.Request().Context()
	query, err := url.ParseQuery(c.FormValue("query"))
	if err != nil {
		return problem.Malformed("form_unreadable", "The form could not be read. Nothing was changed.")
	}
	if _, err = p.Views.Subset(ctx, query); err == nil {
		err = p.Views.Save(ctx, console.Actor(c), c.FormValue("name"), query)
	}
	if err != nil {
		return console.Refuse(c, err, ui.Form.Summary)
	}
	return console.Done(c, "/products?"+query.Encode(), i18n.Say("The view has been saved."))
}

func (p Pages) deleteView(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.Views.Delete(c.Request().Context(), id); err != nil {
		return err
	}
	return console.Done(c, "/products", i18n.Say("The view has been deleted."))
}
