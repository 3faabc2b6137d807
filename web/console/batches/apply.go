package batches

import (
	"errors"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/edit"
)

func (p Pages) apply(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	b, err := p.Batches.Apply(c.Request().Context(), id, edit.Options(c))
	// The preview lists the rows at fault, so one sentence is enough above them.
	if refusal, ok := errors.AsType[*batch.Refusal](err); ok {
		err = &problem.Error{Kind: problem.All(refusal)[0].Kind, Phrase: refusal.Summary()}
	}
	if err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, destination(b))
}

func (p Pages) restage(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.checkConflictsSeen(c, id); err != nil {
		return p.page(c, id, err)
	}
	draft, err := p.Batches.Restage(c.Request().Context(), id, console.Actor(c))
	if err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, change.BatchURL(draft.ID))
}

// checkConflictsSeen keeps a preview that has been left open from overriding an
// edit that it never showed.
func (p Pages) checkConflictsSeen(c echo.Context, id int64) error {
	shown := c.FormValue("conflicts")
	if shown == "" {
		return nil
	}
	b, err := p.Batches.Recheck(c.Request().Context(), id)
	if err == nil && strconv.Itoa(b.Conflicts) != shown {
		return problem.Conflict(batch.CodeStale, "More of these products have been edited since you opened the preview. Look at the conflicts again.")
	}
	return err
}

func (p Pages) discard(c echo.Context) error {
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	if err := p.Batches.Discard(c.Request().Context(), id); err != nil {
		return p.page(c, id, err)
	}
	next := "/batches"
	if c.FormValue("next") != "" {
		next = console.LocalPath(c.FormValue("next"))
	}
	return console.Done(c, next, i18n.Say("The draft has been discarded. Nothing was changed."))
}

// undo applies at once, unless it is asked for a preview.
func (p Pages) undo(c echo.Context) error {
	ctx := c.Request().Context()
	id, err := web.ID(c)
	if err != nil {
		return err
	}
	undo, err := p.Batches.StageUndo(ctx, edit.Spec(c, batch.FromForm), id)
	if err == nil && c.FormValue("preview") == "" && undo.Total() > 0 {
		_, err = p.Batches.ApplyOrDiscard(ctx, undo.ID, edit.Options(c))
	}
	if err != nil {
		return p.page(c, id, err)
	}
	return console.Redirect(c, change.BatchURL(undo.ID))
}
