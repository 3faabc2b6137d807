package overview

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/samples"
	"github.com/shelflife/shelflife/views/incidents"
	"github.com/shelflife/shelflife/views/ui"
)

type point = samples.Point

// A chart says which figures of each point to draw.
type chart struct {
	id    string
	title i18n.Text
	unit  string
	max   float64
	lines []line
}

type line struct {
	label i18n.Text
	style ui.Series
	value func(point) float64
}

var databaseReads = chart{id: "reads", title: "Database reads a second", lines: []line{
	{"Products read", ui.Series{Tone: ui.Accent, Fill: true}, productsRead},
	{"Queries", ui.Series{Tone: ui.Info, Dashed: true}, func(p point) float64 { return p.PerSecond(p.Queries) }},
}}

var lesserCharts = []chart{
	{id: "requests", title: "Customers' requests a second", lines: []line{
		{"Requests", ui.Series{Tone: ui.Accent, Fill: true}, requests},
		{"Failed", ui.Series{Tone: ui.Bad}, func(p point) float64 { return p.PerSecond(p.Errors) }},
	}},
	{id: "tiers", title: "Hit rate by tier", unit: "%", max: 100, lines: []line{
		{"All hits", ui.Series{Tone: ui.Accent, Fill: true}, hitRate},
		{"Local copy", ui.Series{Tone: ui.Info}, func(p point) float64 { return 100 * p.Share(p.LocalAnswers) }},
		{"Redis", ui.Series{Tone: ui.Warn}, func(p point) float64 { return 100 * p.Share(p.RedisAnswers) }},
		{"Bloom filter", ui.Series{Tone: ui.Neutral}, func(p point) float64 { return 100 * p.Share(p.FilterAnswers) }},
	}},
	{id: "latency", title: "Latency", unit: " ms", lines: []line{
		{"Mean", ui.Series{Tone: ui.Accent, Fill: true}, meanLatency},
		{"p99, slowest instance", ui.Series{Tone: ui.Info}, p99Latency},
	}},
	{id: "pool", title: "Database connections", lines: []line{
		{"In use, busiest instance", ui.Series{Tone: ui.Accent, Fill: true}, func(p point) float64 { return ifSampled(p, float64(p.PoolInUse)) }},
		{"Limit", ui.Series{Tone: ui.Neutral, Dashed: true}, func(p point) float64 { return ifSampled(p, float64(p.PoolLimit)) }},
	}},
}

func productsRead(p point) float64 { return p.PerSecond(p.ProductsRead) }
func requests(p point) float64     { return p.PerSecond(p.Requests) }
func hitRate(p point) float64      { return 100 * p.Share(p.Hits()) }
func meanLatency(p point) float64  { return 1000 * p.LatencySeconds / float64(p.Requests) }

func p99Latency(p point) float64 {
	if p.Requests == 0 {
		return math.NaN()
	}
	return 1000 * p.P99Seconds
}

func ifSampled(p point, value float64) float64 {
	if p.Instances == 0 {
		return math.NaN()
	}
	return value
}

func (b Board) plot(ctx context.Context, c chart) ui.Plot {
	plot := ui.Plot{ID: "chart-" + c.id, Label: ui.T(ctx, c.title), Unit: c.unit, Max: c.max, Marks: b.marks(ctx)}
	// The last point is empty. It takes the axis up to now, past the latest
	// sample, so that a batch or an incident is marked at once.
	points := slices.Concat(b.shownPoints(), []point{{At: ui.ViewerOf(ctx).Now}})
	// A point stands at the end of its span, so an effect is drawn after its cause.
	for _, p := range points {
		plot.Times = append(plot.Times, p.At.Add(p.Span))
	}
	for _, line := range c.lines {
		series := line.style
		series.Label = ui.T(ctx, line.label)
		for _, p := range points {
			series.Values = append(series.Values, line.value(p))
		}
		plot.Series = append(plot.Series, series)
	}
	return plot
}

// shownPoints leaves out, in the shortest window, the time before any instance
// ran, which would squeeze a new installation's figures against the edge.
func (b Board) shownPoints() []point {
	const fewest = int(time.Minute / samples.Interval)
	points := b.Points
	for b.Window == windows[0] && len(points) > fewest && points[0].Instances == 0 {
		points = points[1:]
	}
	return points
}

func (b Board) marks(ctx context.Context) []ui.Mark {
	var marks []ui.Mark
	start := ui.ViewerOf(ctx).Now.Add(-b.Window.Length)
	for _, applied := range b.Batches {
		if applied.AppliedAt.After(start) {
			marks = append(marks, ui.Mark{At: *applied.AppliedAt, Label: ui.T(ctx, "Batch %s", ui.ID(applied.ID)), Tone: ui.Neutral})
		}
	}
	for _, incident := range b.Incidents {
		if incident.FirstAt.After(start) {
			marks = append(marks, ui.Mark{At: incident.FirstAt, Label: ui.T(ctx, incident.Kind.Label()), Tone: incidents.Tone(incident.Severity())})
		}
	}
	return marks
}
