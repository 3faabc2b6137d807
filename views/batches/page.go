// Package batches draws the list of batches, and a batch in each of its states.
package batches

import (
	"context"
	"slices"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// Page is a batch with one page of the rows of its Tab.
type Page struct {
	batch.Batch
	change.Paging
	Terms change.Terms
	Shown []batch.Row
	// GuardCounts are those of a draft.
	GuardCounts batch.GuardCounts
	WrittenBack link.Progress
	// NeedsApproval says that the draft, or else the batch's undo, would wait for a second person.
	NeedsApproval bool
	// Plan is the one that the batch made, changed or stored, if any.
	Plan     batch.Plan
	Interims []batch.Interim
	// Preceded counts the rows that are batch.PlannedFirst, and PricesAtStart has those of the shown ones.
	Preceded      int
	PricesAtStart map[int64]catalog.Amount
}

// Tab is one view of a batch. All but the first of an applied batch list rows.
type Tab struct {
	name   string
	label  i18n.Text
	Filter batch.RowFilter
	Count  int
}

const (
	tabVisibility = "visibility"
	tabChanges    = "changes"
	tabGuarded    = "guarded"
	tabFollowed   = "followed"
	tabPreceded   = "preceded"
	tabProblems   = "problems"
	tabUnchanged  = "unchanged"
)

func (p Page) hasRows() bool {
	return p.State.Pending() || p.State.Committed() || p.sentForApproval()
}

func (p Page) sentForApproval() bool {
	return p.State == batch.AwaitingApproval || p.State == batch.Rejected
}

func (p Page) tabs() []Tab {
	if !p.hasRows() {
		return nil
	}
	tabs := []Tab{
		{tabChanges, "Changes", batch.RowFilter{Outcomes: batch.Effective()}, p.Total()},
		{tabGuarded, "To confirm", batch.RowFilter{Guarded: true}, p.Guarded},
		{tabProblems, "Problems", batch.RowFilter{Outcomes: batch.Faulty()}, p.Faulty()},
		{tabUnchanged, "Unchanged", batch.RowFilter{Outcomes: []batch.Outcome{batch.Unchanged, batch.Repeated}}, p.Unchanged + p.Repeated},
		{tabFollowed, "Planned change follows", batch.RowFilter{Outcomes: batch.Effective(), Followed: true}, p.Followed},
		{tabPreceded, "Planned change comes first", p.PlannedFirst(), p.Preceded},
	}
	if p.State.Committed() || p.sentForApproval() {
		tabs[1].label, tabs[2].label = "Confirmed despite a warning", "Left out"
	}
	if p.UndoOf != 0 {
		tabs[2].label = "Edited since"
	}
	tabs = slices.DeleteFunc(tabs, func(tab Tab) bool { return tab.Count == 0 })
	// Customers wait neither for the batch that stores a plan, nor for a plan that was cancelled.
	if p.State.Committed() && p.Total() > 0 && p.Source != batch.FromPlan && (p.Kind != batch.PlannedEdit || p.Plan.Products > 0) {
		tabs = slices.Insert(tabs, 0, Tab{name: tabVisibility, label: "Visibility"})
	}
	return tabs
}

// Tab returns the tab that the address names. A draft otherwise opens on its
// problems or warnings.
func (p Page) Tab() Tab {
	tabs, asked := p.tabs(), p.Query.Get("tab")
	if asked == "" && p.sentForApproval() {
		asked = tabChanges // all that is approved
	}
	if asked == "" && p.State.Committed() && p.onlyPrivate() {
		asked = tabChanges // customers have nothing to wait for
	}
	if asked == "" && p.Kind == batch.PlannedEdit && p.State == batch.Visible {
		asked = tabChanges // it is ready, so what will change matters more
	}
	for _, name := range []string{asked, tabVisibility, tabProblems, tabGuarded, tabChanges, tabUnchanged} {
		if i := slices.IndexFunc(tabs, func(tab Tab) bool { return tab.name == name }); i >= 0 {
			return tabs[i]
		}
	}
	return Tab{}
}

func (p Page) tabURL(name string) string { return p.With("tab", name, "page", "") }

// tooLate reports whether a sale or a plan starts before expiry is sure to have spread it.
func (p Page) tooLate(ctx context.Context) bool {
	return p.Kind != batch.Edit && p.Period().StartsAt.Before(ui.ViewerOf(ctx).Now.Add(p.Terms.Wait))
}

// startsTooSoon reports whether some customers would get a sale's prices late,
// unless the draft is published now.
func (p Page) startsTooSoon(ctx context.Context) bool {
	return p.tooLate(ctx) && (p.Kind == batch.SalePlan || p.Period().StartsAt.After(ui.ViewerOf(ctx).Now))
}

// offersPublishNow is false where it would bring nothing forward.
func (p Page) offersPublishNow(ctx context.Context) bool {
	return !p.onlyPrivate() && (p.Kind != batch.PlannedEdit || p.tooLate(ctx))
}

// publishesNow is whether to preselect publish now. Whoever undoes a mistake or
// ends a running sale is in a hurry.
func (p Page) publishesNow(ctx context.Context, form ui.Form) bool {
	if form.Values != nil {
		return form.Values.Has("publish_now")
	}
	if p.State == batch.AwaitingApproval {
		return p.PublishNow || p.startsTooSoon(ctx)
	}
	return p.Terms.Policy.ByDefault() || p.UndoOf != 0 || p.startsTooSoon(ctx) || (p.Kind == batch.SaleEnd && p.tooLate(ctx))
}

// editsName is the name under which the author's tab keeps the edits that the
// draft was made from, if it keeps any.
func (p Page) editsName() string {
	switch {
	case p.UndoOf != 0:
		return ""
	case p.Source == batch.FromGrid:
		return change.GridEdits
	case p.Kind == batch.SaleChange:
		return change.SaleURL(p.SaleID)
	default:
		return ""
	}
}

// outdated reports whether a draft that ends a sale no longer covers all of it.
func (p Page) outdated(form ui.Form) bool {
	refused := slices.ContainsFunc(form.Problems, func(p *problem.Error) bool { return p.Code == batch.CodeSaleChanged })
	return p.Kind == batch.SaleEnd && (refused || p.Faulty() > 0)
}

// origin is where the author was before the draft, and returns to without it.
func (p Page) origin() string {
	switch {
	case p.UndoOf != 0:
		return change.BatchURL(p.UndoOf)
	case p.Kind == batch.SaleChange || p.Kind == batch.SaleEnd:
		return change.SaleURL(p.SaleID)
	case p.Source == batch.FromLink:
		return "/link"
	case p.Source == batch.FromRule || p.Source == batch.FromGrid:
		return "/products"
	default:
		return "/batches"
	}
}

var states = map[batch.State]struct {
	tone  ui.Tone
	label i18n.Text
}{
	batch.Staging:   {ui.Neutral, "Preparing"},
	batch.Draft:     {ui.Warn, "Draft"},
	batch.Applying:  {ui.Info, "Applying"},
	batch.Applied:   {ui.Info, "On its way"},
	batch.Visible:   {ui.Good, "Visible"},
	batch.Failed:    {ui.Bad, "Failed"},
	batch.Discarded: {ui.Neutral, "Discarded"},

	batch.AwaitingApproval: {ui.Warn, "Awaiting approval"},
	batch.Rejected:         {ui.Bad, "Rejected"},
}

// standings' sentences name the batch's latest undo.
var standings = map[batch.Standing]struct {
	tone            ui.Tone
	label, sentence i18n.Text
}{
	batch.Undone:       {ui.Neutral, "Undone", "This batch was undone by batch %s."},
	batch.PartlyUndone: {ui.Warn, "Partly undone", "This batch was partly undone by batch %s. The other rows were not restored."},
	batch.InForceAgain: {ui.Info, "In force again", "This batch is in force again: its undo, batch %s, was itself undone."},
}

func (p Page) failures() []*problem.Error { return []*problem.Error{p.Failure} }
