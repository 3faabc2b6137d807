// Package home is the console's front page: what needs a person, and what is
// about to happen to prices.
package home

import (
	"context"
	"slices"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/views/batches"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

const (
	// Week is how far the page looks ahead, and back.
	Week = 7 * 24 * time.Hour
	// Rows is the most that a card lists.
	Rows = 8
	// arrivedRows is how many batches stay listed once they have reached customers.
	arrivedRows = 3
)

// Board is the part of the page that stays live. Batches are newest first.
type Board struct {
	// Awaiting are everyone's batches that await approval.
	Awaiting []batch.Batch
	// Returned and Drafts are the viewer's own.
	Returned, Drafts []batch.Batch
	// Held are the link's drafts, which any editor may apply.
	Held []batch.Batch
	// Moving are on their way to customers, and Visible have arrived.
	Moving, Visible []batch.Batch
	Reach           map[int64]publish.Progress
	Sales           []sale.Sale
	Plans           []batch.Plan
	Incidents       []incident.Incident
}

// tasks splits batches into those that the viewer can act on, and the viewer's
// own requests. Approvals come first, and of them the one that has waited longest.
func (b Board) tasks(ctx context.Context) (toDo, requests []batch.Batch) {
	if !ui.Can(ctx, access.Editor) {
		return nil, nil
	}
	for _, waiting := range slices.Backward(b.Awaiting) {
		if batches.MayDecide(ctx, waiting) {
			toDo = append(toDo, waiting)
		} else {
			requests = append(requests, waiting)
		}
	}
	for _, returned := range b.Returned {
		if returned.State.Pending() {
			toDo = append(toDo, returned)
		} else {
			requests = append(requests, returned)
		}
	}
	for _, draft := range slices.Concat(b.Held, b.Drafts) {
		if !slices.ContainsFunc(toDo, func(listed batch.Batch) bool { return listed.ID == draft.ID }) {
			toDo = append(toDo, draft)
		}
	}
	return toDo, requests
}

// live returns the batches on their way to customers, and the latest that have
// arrived. What starts later belongs on the agenda: to call it visible would mislead.
func (b Board) live(ctx context.Context) (moving, arrived []batch.Batch) {
	ahead := func(b batch.Batch) bool { return b.Period().StartsAt.After(ui.ViewerOf(ctx).Now) }
	// A plan that has taken effect is listed by the batch that stored it.
	arrived = slices.DeleteFunc(slices.Clone(b.Visible), func(b batch.Batch) bool { return ahead(b) || b.Kind.OfPlan() })
	return slices.DeleteFunc(slices.Clone(b.Moving), ahead), first(arrived, arrivedRows)
}

// An event is a moment at which prices switch.
type event struct {
	at              time.Time
	what, name, url string
	products        int
	// plan is zero for a sale.
	plan batch.Plan
}

// agenda returns the events of the coming week, in order.
func (b Board) agenda(ctx context.Context) (events []event) {
	now := ui.ViewerOf(ctx).Now
	add := func(e event) {
		if e.at.After(now) && !e.at.After(now.Add(Week)) {
			events = append(events, e)
		}
	}
	for _, s := range b.Sales {
		e := event{at: s.StartsAt, what: ui.T(ctx, "Sale starts"), name: change.SaleName(ctx, s.ID, s.Name), url: change.SaleURL(s.ID), products: s.Products}
		add(e)
		if s.EndsAt != nil {
			e.at, e.what = *s.EndsAt, ui.T(ctx, "Sale ends")
			add(e)
		}
	}
	for _, p := range b.Plans {
		add(event{at: p.EffectiveAt, what: ui.T(ctx, "Planned change"), name: change.PlanName(ctx, p.ID, p.Name), url: change.BatchURL(p.ID), products: p.Products, plan: p})
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	return events
}

func first[T any](list []T, n int) []T { return list[:max(0, min(len(list), n))] }
