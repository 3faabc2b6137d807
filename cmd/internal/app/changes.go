package app

import (
	"context"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/incident"
)

// Changes returns the change log.
func (a *App) Changes() *changelog.Log { return a.catalog.changes }

func startChangeLog(life *lifecycle, leases *joblease.Leases, changes *changelog.Log) {
	life.background(changes.Run)
	life.onOneInstance(leases, "change_log", changes.RunAppender)
}

// changeEvents is the change log as a source of events for channels.
type changeEvents struct {
	log     *changelog.Log
	batches *batch.Store
}

func (c changeEvents) Head(ctx context.Context) (string, error) {
	head, err := c.log.Head(ctx)
	return head.String(), err
}

func (c changeEvents) After(ctx context.Context, text string, limit int) ([]incident.Event, error) {
	cursor, err := changelog.ParseCursor(text)
	if err != nil {
		return nil, err
	}
	logged, err := c.log.Events(ctx, cursor, limit)
	events := make([]incident.Event, len(logged))
	for i, e := range logged {
		events[i] = incident.Event{
			Type: incident.EventType(e.Cause), BatchID: e.BatchID, SaleID: e.SaleID, Products: e.Products, At: e.At,
			Cursor: e.From.String(), Next: e.Next.String(),
		}
		if e.Cause == changelog.BatchAwaitingApproval {
			b, err := c.batches.Get(ctx, e.BatchID)
			if err != nil && !problem.HasCode(err, "batch_not_found") { // a withdrawn one is deleted in time
				return nil, err
			}
			events[i].RequestedBy, events[i].Note = b.RequestedBy, b.Note
		}
	}
	return events, err
}
