package sheets

import (
	"errors"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/catalog/sheet/upload"
	"github.com/shelflife/shelflife/internal/problem"
	views "github.com/shelflife/shelflife/views/sheets"
	"github.com/shelflife/shelflife/views/ui"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
)

func (p Pages) showChoices(c echo.Context) error {
	saved, err := p.find(c)
	if err != nil {
		return err
	}
	look, err := p.inspect(c, saved, c.QueryParams())
	if err != nil {
		return err
	}
	return console.Render(c, views.ChoicesPage(look, ui.Form{Values: c.QueryParams(), Problems: look.Problems}))
}

// stage makes the draft, and sends the operator to its preview.
func (p Pages) stage(c echo.Context) error {
	saved, err := p.find(c)
	if err != nil {
		return err
	}
	ctx, form := c.Request().Context(), c.Request().PostForm
	draft, refusal := p.draft(c, saved, form)
	if refusal != nil {
		look, err := p.inspect(c, saved, form)
		if err != nil {
			return err
		}
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return views.ChoicesPage(look, form) })
	}
	if err := p.Uploads.Staged(ctx, saved.ID, draft.ID, form.Encode()); err != nil {
		return err
	}
	// The draft from the choices before is replaced, unless it has been applied.
	if saved.BatchID != 0 {
		if err := p.Batches.Discard(ctx, saved.BatchID); err != nil && len(problem.All(err)) == 0 {
			return err
		}
	}
	return console.Redirect(c, "/batches/"+ui.ID(draft.ID))
}

func (p Pages) draft(c echo.Context, saved upload.Upload, form url.Values) (batch.Batch, error) {
	ctx := c.Request().Context()
	choices, err := sheet.ParseChoices(form)
	spec := batch.Spec{Actor: console.Actor(c), Note: form.Get("note")}
	var badPeriod error
	spec.StartsAt, spec.EndsAt, badPeriod = sale.ParsePeriod(form.Get("starts_at"), form.Get("ends_at"), ui.ViewerOf(ctx).Zone)
	if err = errors.Join(err, badPeriod); err != nil {
		return batch.Batch{}, err
	}
	draft, _, err := p.Importer.Stage(ctx, p.Uploads.Content(ctx, saved), choices, spec)
	return draft, err
}

// reopen leads from a draft back to the choices that made it.
func (p Pages) reopen(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	saved, err := p.Uploads.OfBatch(c.Request().Context(), id)
	if err != nil {
		return err
	}
	form, err := url.ParseQuery(saved.Form)
	if err != nil {
		return err
	}
	return console.Redirect(c, views.ChoicesURL(saved, form))
}

func (p Pages) find(c echo.Context) (upload.Upload, error) {
	id, err := web.ID(c)
	if err != nil {
		return upload.Upload{}, err
	}
	return p.Uploads.Get(c.Request().Context(), id)
}

// inspect reads the first rows. What is wrong with the file or the choices is
// part of the result; only a failure of our own is an error.
func (p Pages) inspect(c echo.Context, saved upload.Upload, form url.Values) (views.Look, error) {
	ctx := c.Request().Context()
	choices, unparsed := sheet.ParseChoices(form)
	if unparsed != nil {
		choices = sheet.Choices{Purpose: sheet.Update}
	}
	file, err := p.Importer.Inspect(ctx, p.Uploads.Content(ctx, saved), choices)
	if err != nil && len(problem.All(err)) == 0 {
		return views.Look{}, err
	}
	if !form.Has("number_format") { // the page preselects the likely one
		file.TryLikelyNumbers()
	}
	return views.Look{Upload: saved, Choices: choices, File: file, Problems: problem.All(errors.Join(unparsed, err))}, nil
}
