// Package fields has the pages on which admins declare the shop's own fields.
package fields

import (
	"context"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/declared"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	view "github.com/shelflife/shelflife/views/fields"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

// Pages are the pages of fields, with what they need.
type Pages struct {
	Fields   *declared.Store
	Products *catalog.Store
}

// Mount adds the pages to router.
func (p Pages) Mount(router *console.Router) {
	router.Get(access.Viewer, "/fields", p.list)
	router.Post(access.Admin, "/fields", p.declare)
	router.Get(access.Admin, "/fields/:id", p.show)
	router.Post(access.Admin, "/fields/:id", p.change)
	router.Post(access.Admin, "/fields/:id/remove", p.remove)
}

func (p Pages) list(c echo.Context) error {
	rows, err := p.rows(c.Request().Context())
	switch {
	case err != nil:
		return err
	case console.IsFragment(c):
		return console.Render(c, view.Table(rows))
	}
	return console.Render(c, view.List(rows, ui.Form{}))
}

func (p Pages) rows(ctx context.Context) ([]view.Row, error) {
	fields, err := p.Products.DeclaredFields(ctx)
	if err != nil {
		return nil, err
	}
	rows := make([]view.Row, len(fields))
	for i, field := range fields {
		row := view.Row{DeclaredField: field}
		if field.Ready {
			row.Misfits, row.More, err = p.Fields.CountMisfits(ctx, field)
		} else {
			row.Percent, err = p.Fields.Progress(ctx, field)
		}
		if err != nil {
			return nil, err
		}
		rows[i] = row
	}
	return rows, nil
}

func (p Pages) declare(c echo.Context) error {
	ctx := c.Request().Context()
	refusal := p.Fields.Declare(ctx, console.Actor(c), typed(c))
	if refusal == nil {
		return console.Done(c, "/fields", i18n.Say("The field has been added."))
	}
	rows, err := p.rows(ctx)
	if err != nil {
		return err
	}
	return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return view.List(rows, form) })
}

func (p Pages) show(c echo.Context) error {
	field, err := p.fieldAt(c)
	if err != nil {
		return err
	}
	return console.Render(c, view.Edit(field, view.StoredForm(field)))
}

func (p Pages) change(c echo.Context) error {
	field, err := p.fieldAt(c)
	if err != nil {
		return err
	}
	asked := typed(c)
	asked.ID = field.ID
	if err := p.Fields.Change(c.Request().Context(), console.Actor(c), asked); err != nil {
		return console.Refuse(c, err, func(form ui.Form) templ.Component { return view.Edit(field, form) })
	}
	return console.Done(c, "/fields", i18n.Say("The field has been saved."))
}

func (p Pages) remove(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.Fields.Remove(c.Request().Context(), console.Actor(c), id); err != nil {
		return err
	}
	return console.Done(c, "/fields", i18n.Say("The field has been removed. Products keep their values."))
}

func (p Pages) fieldAt(c echo.Context) (catalog.DeclaredField, error) {
	id, err := web.ID(c)
	if err != nil {
		return catalog.DeclaredField{}, err
	}
	fields, err := p.Products.DeclaredFields(c.Request().Context())
	if err != nil {
		return catalog.DeclaredField{}, err
	}
	return declared.Find(fields, id)
}

func typed(c echo.Context) catalog.DeclaredField {
	version, _ := strconv.ParseInt(c.FormValue("version"), 10, 64) // no field has version zero
	return catalog.DeclaredField{
		Key: c.FormValue("key"), Label: c.FormValue("label"), Type: catalog.FieldType(c.FormValue("type")),
		Choices: strings.Split(c.FormValue("choices"), "\n"), Version: version,
	}
}
