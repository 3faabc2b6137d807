package batches

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) approve(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	b, err := p.Batches.Approve(c.Request().Context(), id, decision(c), edit.Options(c))
	if err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, destination(b))
}

func (p Pages) reject(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.Batches.Reject(c.Request().Context(), id, decision(c), c.FormValue("reason")); err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, change.BatchURL(id))
}

func (p Pages) withdraw(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.Batches.Withdraw(c.Request().Context(), id, console.Actor(c)); err != nil {
		return p.page(c, id, err)
	}
	return console.Done(c, "/batches", i18n.Say("The request has been withdrawn. Nothing was changed."))
}

func decision(c echo.Context) batch.Decision {
	attempt, _ := strconv.Atoi(c.FormValue("attempt")) // a mangled one is an outdated one
	return batch.Decision{Actor: console.Actor(c), Attempt: attempt}
}

// needsApproval is about what the batch's page offers: to apply it, or to undo it.
func (p Pages) needsApproval(ctx context.Context, b batch.Batch) (bool, error) {
	if b.State.Committed() {
		b = batch.Batch{UndoOf: b.ID, Counts: b.Counts}
	}
	return p.Batches.NeedsApproval(ctx, b)
}
