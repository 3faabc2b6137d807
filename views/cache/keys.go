package cache

import (
	"context"
	"slices"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// Keys is one page of the entries in Redis.
type Keys struct {
	Rows []Key
	// Cursor led to this page, and Next leads on from it.
	Cursor, Next string
	Sample       Sample
	Lifetimes    cachesvc.Lifetimes
	// RedisError is why there is nothing to show.
	RedisError string
	// Search, if set, chose the rows; MoreMatches, if it found more than these.
	Search      string
	MoreMatches bool
	// OtherTeams adds the tab of other teams' keys.
	OtherTeams bool
}

// Key is an entry beside its stored product.
type Key struct {
	Name string
	cachesvc.Sighting
	Product catalog.Product
	// Differs says that it has the stored version's number, but other values.
	// Uncompared says that this could not be found out.
	Differs, Uncompared bool
}

// Sample is the time that some entries have left; Whole, if they are all there are.
type Sample struct {
	TTLs  []time.Duration
	Whole bool
}

func (k Keys) url(cursor string) string {
	return change.Address{Path: "/cache"}.With("q", k.Search, "cursor", cursor)
}

func (k Key) state() (ui.Tone, i18n.Text) {
	switch {
	case k.Unusable:
		return ui.Bad, "Unusable: the next read replaces it"
	case !k.Cached:
		return ui.Neutral, "Not cached"
	case k.Version < k.Product.Version:
		return ui.Warn, "Older than stored"
	case k.Version > k.Product.Version:
		return ui.Bad, "Newer than stored"
	case k.Differs:
		return ui.Bad, "Differs from stored"
	case !k.Found:
		return ui.Neutral, "Cached as missing"
	case k.Uncompared:
		return ui.Neutral, "Could not be compared"
	}
	return ui.Good, "Up to date"
}

const histogramBars = 45

// histogram counts the sample's expiries in bars of whole seconds, from now.
func (k Keys) histogram(ctx context.Context) (plot ui.Plot, width time.Duration) {
	span := max(k.Lifetimes.Longest(), slices.Max(k.Sample.TTLs))
	width = (span/histogramBars + time.Second - 1).Truncate(time.Second)
	counts := make([]float64, span/width+2) // the last is empty, and ends the one before
	for _, left := range k.Sample.TTLs {
		counts[left/width]++
	}
	plot = ui.Plot{
		ID: "expiries", Label: ui.T(ctx, "Coming expiries"),
		Series: []ui.Series{{Label: ui.T(ctx, "Entries that expire"), Values: counts, Tone: ui.Accent, Shape: ui.Bars, Fill: true}},
	}
	for i := range counts {
		plot.Times = append(plot.Times, ui.ViewerOf(ctx).Now.Add(time.Duration(i)*width))
	}
	return plot, width
}
