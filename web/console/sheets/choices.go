package sheets

import (
	"context"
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
	page, err := p.inspect(c, saved, c.QueryParams())
	if err != nil {
		return err
	}
	return console.Render(c, views.ChoicesPage(page, ui.Form{Values: c.QueryParams(), Problems: page.Problems}))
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
		page, err := p.inspect(c, saved, form)
		if err != nil {
			return err
		}
		return console.Refuse(c, refusal, func(form ui.Form) templ.Component { return views.ChoicesPage(page, form) })
	}
	form.Del(ui.OnceField)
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
	spec := batch.Spec{Actor: console.Actor(c), Note: form.Get("note"), File: &batch.File{UploadID: saved.ID}}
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
	saved, err := p.uploadOf(c.Request().Context(), id)
	if err != nil {
		return err
	}
	form, err := url.ParseQuery(saved.Form)
	if err != nil {
		return err
	}
	return console.Redirect(c, views.ChoicesURL(saved, form))
}

// uploadOf returns the upload that a batch was staged from. A draft that has been
// previewed again has a new id, and takes the old one's place here.
func (p Pages) uploadOf(ctx context.Context, batchID int64) (upload.Upload, error) {
	b, err := p.Batches.Get(ctx, batchID)
	if err != nil {
		return upload.Upload{}, err
	}
	if b.File == nil { // staged by an earlier release, or not from a file
		return p.Uploads.OfBatch(ctx, batchID)
	}
	saved, err := p.Uploads.Get(ctx, b.File.UploadID)
	if err != nil || saved.BatchID >= batchID {
		return saved, err
	}
	saved.BatchID = batchID
	return saved, p.Uploads.Staged(ctx, saved.ID, batchID, saved.Form)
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
