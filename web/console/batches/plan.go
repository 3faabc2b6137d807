package batches

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/problem"
	view "github.com/shelflife/shelflife/views/batches"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

const listedInterims = 10

// schedule leads to the preview of the same draft for another time.
func (p Pages) schedule(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	at, err := p.chosenTime(c)
	if err != nil {
		return p.page(c, id, err)
	}
	draft, err := p.Batches.Reschedule(c.Request().Context(), id, at)
	if err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

// chosenTime is nil if the values are to be applied at once.
func (p Pages) chosenTime(c echo.Context) (at *time.Time, err error) {
	if c.FormValue("at_once") != "" {
		return nil, nil
	}
	at, err = sale.ParseEffectiveAt(c.FormValue(batch.FieldEffectiveAt), p.Settings.Current().Location())
	if err == nil && at == nil {
		err = problem.Invalid("required", "Choose a date and a time.").On(batch.FieldEffectiveAt)
	}
	return at, err
}

// cancel takes one product out of a planned change, or all.
func (p Pages) cancel(c echo.Context) error {
	ctx := c.Request().Context()
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	var only []int64
	if text := c.FormValue("product"); text != "" {
		product, err := web.ParseID(text)
		if err != nil {
			return err
		}
		only = append(only, product)
	}
	options := edit.Options(c)
	options.PublishNow = nil // as for any undo: cached entries still hold the plan
	draft, err := p.Batches.StageCancel(ctx, edit.Spec(c, batch.FromForm), id, only...)
	if err == nil && draft.Total() > 0 {
		_, err = p.Batches.ApplyOrDiscard(ctx, draft.ID, options)
	}
	if err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

func (p Pages) readPlan(ctx context.Context, page *view.Page) (err error) {
	if page.Preceded, err = p.Batches.CountPlannedFirst(ctx, page.Batch); err != nil || page.PlanID == 0 {
		return err
	}
	if page.Plan, err = p.Batches.Plan(ctx, page.PlanID); err != nil {
		return err
	}
	page.Interims, err = p.Batches.Interims(ctx, page.Plan, listedInterims)
	return err
}
