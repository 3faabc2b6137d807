// Package visibility draws the live panel that tells when customers will see a
// batch.
package visibility

import (
	"context"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// RowsPerPage is how many products the panel lists at a time.
const RowsPerPage = 100

// Panel is a batch on its way to customers.
type Panel struct {
	Batch batch.Batch
	publish.Progress
	// Brief leaves out the Curve and the Rows.
	Brief bool
	Curve []publish.Point
	// Rows are those of Page, which counts from 1.
	Rows []publish.Row
	Page int
	// Ready products will switch on the second at SaleStart.
	Ready int
	// Exposure is set for an undo.
	Exposure publish.Exposure
	Settings settings.Settings
}

// Pages is how many pages of rows there are.
func (p Panel) Pages() int { return (p.Total + RowsPerPage - 1) / RowsPerPage }

// SaleStart is when the batch's sale or planned change starts, if that was still to come when the
// batch was applied.
func (p Panel) SaleStart() time.Time {
	if start := p.Batch.Period().StartsAt; p.Batch.Kind != batch.SaleEnd && p.Batch.Kind != batch.PlanChange && start.After(p.AppliedAt) {
		return start
	}
	return time.Time{}
}

func (p Panel) saleAhead() bool { return p.SaleStart().After(p.Now) }

func (p Panel) allVisible() bool { return p.Visible == p.Total }

// publishing is false under a doubt, when only waiting for the ceiling is left.
func (p Panel) publishing() bool {
	return !p.PublishedAt.IsZero() && p.Doubt == "" && p.Settings.PublishPolicy.Allowed()
}

// offersPublish is false where it would bring nothing forward that matters.
func (p Panel) offersPublish(ctx context.Context) bool {
	needed := !p.allVisible() && p.Cached+p.Unlooked > 0
	if p.saleAhead() {
		needed = p.Ready < p.Total
	}
	return needed && p.PublishedAt.IsZero() && p.Settings.PublishPolicy.Allowed() && ui.Can(ctx, access.Editor)
}

func (p Panel) state() (ui.Tone, i18n.Text) {
	switch {
	case p.Late > 0:
		return ui.Bad, "Promise broken"
	case p.saleAhead() && p.Ready == p.Total:
		return ui.Good, "Ready"
	case p.Done():
		return ui.Good, "Confirmed"
	case p.allVisible():
		return ui.Accent, "Confirming"
	case p.publishing():
		return ui.Accent, "Publishing"
	case p.saleAhead():
		return ui.Warn, "Planned too late"
	}
	return ui.Accent, "Going live"
}

// pause is how long the panel waits before it asks again, or zero if nothing
// can change any more. Until the ceiling, a failover can withdraw any time.
func (p Panel) pause() time.Duration {
	switch {
	case !p.Done():
		return time.Second
	case p.saleAhead():
		return min(p.SaleStart().Sub(p.Now), time.Minute) + time.Millisecond
	case p.Ceiling.After(p.Now):
		return 5 * time.Second
	}
	return 0
}

// paging is the panel's own address, at its page of rows.
func (p Panel) paging() change.Paging {
	query := url.Values{"page": {strconv.Itoa(p.Page)}}
	if p.Brief {
		query = url.Values{"brief": {"1"}}
	}
	return change.Paging{Address: change.Address{Path: "/visibility/" + ui.ID(p.Batch.ID), Query: query}, Size: RowsPerPage}
}

// publishURL leads back to the first page, where the longest waits are.
func (p Panel) publishURL() string {
	address := p.paging().Address
	address.Path += "/publish"
	return address.With("page", "")
}

// plot draws what has happened as a solid line, and what is promised as dashes.
func (p Panel) plot(ctx context.Context) ui.Plot {
	// A little past the end, so that the last step has a top.
	end := p.VisibleBy.Add(max(p.VisibleBy.Sub(p.AppliedAt)/12, 500*time.Millisecond))
	points := append(slices.Clone(p.Curve), publish.Point{At: end, Visible: p.Total})
	plot := ui.Plot{ID: "visibility-" + ui.ID(p.Batch.ID), Label: ui.T(ctx, "Share of products visible over time"), Unit: "%", Max: 100}
	if next := slices.IndexFunc(points, func(point publish.Point) bool { return point.At.After(p.Now) }); next > 0 {
		points = slices.Insert(points, next, publish.Point{At: p.Now, Visible: points[next-1].Visible})
		plot.Marks = append(plot.Marks, ui.Mark{At: p.Now, Label: ui.T(ctx, "Now"), Tone: ui.Accent})
	}
	if p.PublishedAt.After(p.AppliedAt) {
		plot.Marks = append(plot.Marks, ui.Mark{At: p.PublishedAt, Label: ui.T(ctx, "Publish now"), Tone: ui.Info})
	}
	if start := p.SaleStart(); !start.IsZero() {
		label := ui.T(ctx, "Sale starts")
		if p.Batch.Kind.OfPlan() {
			label = ui.T(ctx, "Planned change")
		}
		plot.Marks = append(plot.Marks, ui.Mark{At: start, Label: label, Tone: ui.Warn})
	}

	past := ui.Series{Label: ui.T(ctx, "Visible"), Tone: ui.Accent, Shape: ui.Steps, Fill: true}
	ahead := ui.Series{Label: ui.T(ctx, "Promised"), Tone: ui.Neutral, Shape: ui.Steps, Dashed: true}
	for _, point := range points {
		percent := 100 * float64(point.Visible) / float64(p.Total)
		plot.Times = append(plot.Times, point.At)
		past.Values = append(past.Values, valueIf(!point.At.After(p.Now), percent))
		ahead.Values = append(ahead.Values, valueIf(!point.At.Before(p.Now), percent))
	}
	plot.Series = []ui.Series{past, ahead}
	return plot
}

func valueIf(holds bool, value float64) float64 {
	if holds {
		return value
	}
	return math.NaN()
}
