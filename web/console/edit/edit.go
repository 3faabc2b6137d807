// Package edit has what the handlers of products, batches and sales share:
// reading what an operator typed, and the terms on which an edit is published.
package edit

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/web/console"
)

// applyWait is how long a request waits for an apply before it shows progress.
const applyWait = time.Second

// Spec describes the batch that a form asks for.
func Spec(c echo.Context, source batch.Source) batch.Spec {
	return batch.Spec{Actor: console.Actor(c), Source: source, Note: c.FormValue("note")}
}

// Options reads how a form wants its batch applied.
func Options(c echo.Context) batch.Options {
	ticked := func(name string) bool { return c.FormValue(name) != "" }
	return batch.Options{
		Actor: console.Actor(c), Patience: applyWait, StrictGuards: true, AskApproval: ticked("ask_approval"),
		Confirm: ticked("confirm"), SkipErrors: ticked("skip_errors"), PublishNow: new(ticked("publish_now")),
	}
}

// Address returns the address of the page that was asked for.
func Address(c echo.Context) change.Address {
	return change.Address{Path: c.Request().URL.Path, Query: c.QueryParams()}
}

// Terms returns the terms on which an edit made now is published.
func Terms(ctx context.Context, shop *settings.Store, publisher *publish.Publisher) (change.Terms, error) {
	current := shop.Current()
	largest, err := shop.Largest(ctx)
	wait := publisher.WaitUnder(largest)
	return change.Terms{
		Policy: current.PublishPolicy, Wait: wait, Pace: current.PublishPace, GuardPercent: current.GuardPercent,
		EdgeLag: min(largest.EdgeLag, wait), AllWait: current.Approval == settings.ApprovalAll,
	}, err
}
