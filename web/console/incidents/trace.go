package incidents

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	view "github.com/shelflife/shelflife/views/incidents"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web/console"
)

func (p Pages) showTrace(c echo.Context) error {
	found, err := p.incident(c)
	if err != nil {
		return err
	}
	return console.Render(c, view.TracePage(found, ui.Form{}))
}

func (p Pages) startTrace(c echo.Context) error {
	found, err := p.incident(c)
	if err != nil {
		return err
	}
	length, err := typedDuration(c)
	if err == nil {
		err = p.Tracer.Start(c.Request().Context(), found.ID, length, console.Actor(c))
	}
	if err != nil {
		return console.Refuse(c, err, func(form ui.Form) templ.Component { return view.TracePage(found, form) })
	}
	return console.Redirect(c, view.Path(found.ID))
}
