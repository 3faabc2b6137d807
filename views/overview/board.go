// Package overview is the monitoring page: charts of all instances together.
package overview

import (
	"context"
	"math"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/samples"
	"github.com/shelflife/shelflife/views/ui"
)

// Setup is what is particular to an installation that is not a production one.
type Setup struct {
	Demo          bool
	SQLite        bool
	EmbeddedRedis bool
	// ProductURL and DeleteCommand are for the demo's visitor to try.
	ProductURL    string
	DeleteCommand string
}

// Board is the part of the page that stays live.
type Board struct {
	Window      Window
	Points      []samples.Point
	LastMinute  samples.Point
	LongestWait time.Duration
	// Batches and Incidents are the latest, newest first.
	Batches   []batch.Batch
	Incidents []incident.Incident
}

// Window is how far back the charts go.
type Window struct {
	Name   string
	Length time.Duration
	// refresh is an htmx interval: a long window changes slowly, and costs more to read.
	refresh string
}

var windows = []Window{
	{"5m", 5 * time.Minute, "5s"},
	{"1h", time.Hour, "15s"},
	{"6h", 6 * time.Hour, "60s"},
	{"24h", 24 * time.Hour, "120s"},
}

// WindowNamed returns the window of that name, or else the shortest.
func WindowNamed(name string) Window {
	for _, window := range windows {
		if window.Name == name {
			return window
		}
	}
	return windows[0]
}

// URL is the address of the page with this window.
func (w Window) URL() string { return "/monitoring?window=" + w.Name }

func (b Board) tabs(ctx context.Context) []ui.Link {
	var tabs []ui.Link
	for _, window := range windows {
		tabs = append(tabs, ui.Link{Label: ui.Duration(ctx, window.Length), URL: window.URL(), Current: window == b.Window})
	}
	return tabs
}

// figure writes a measurement, or a dash where there is none yet.
func figure(ctx context.Context, value float64, unit string) string {
	switch {
	case math.IsNaN(value):
		return "–"
	case value < 1:
		return ui.Decimal(ctx, value, 2) + unit
	case value < 100:
		return ui.Decimal(ctx, value, 1) + unit
	}
	return ui.Decimal(ctx, value, 0) + unit
}

func queriesNote(ctx context.Context, p samples.Point) string {
	if p.Instances == 0 {
		return ui.T(ctx, "first figures in a few seconds")
	}
	return ui.T(ctx, "in %s queries", figure(ctx, p.PerSecond(p.Queries), ""))
}

func latest[T any](list []T) []T { return list[:min(len(list), 5)] }
