// Package sales draws the timeline of timed sales, and one sale with its rows.
package sales

import (
	"fmt"
	"time"

	"github.com/shelflife/shelflife/catalog/sale"
)

const day = 24 * time.Hour

// timeline is the stretch of time on which sales are drawn.
type timeline struct {
	from, to time.Time
}

// timelineOf takes in now, and every start and end of sales, with a margin. A
// sale that has run for long does not squeeze the others: it enters from the left.
func timelineOf(sales []sale.Sale, now time.Time) timeline {
	from, to := now, now.Add(time.Hour)
	for _, s := range sales {
		if s.StartsAt.Before(from) {
			from = s.StartsAt
		}
		for _, t := range []*time.Time{&s.StartsAt, s.EndsAt} {
			if t != nil && t.After(to) {
				to = *t
			}
		}
	}
	from = now.Add(-min(now.Sub(from), to.Sub(now)))
	margin := to.Sub(from) / 16
	return timeline{from.Add(-margin), to.Add(margin)}
}

// share is how far along t is, from 0 to 100.
func (l timeline) share(t time.Time) float64 {
	return min(max(100*float64(t.Sub(l.from))/float64(l.to.Sub(l.from)), 0), 100)
}

func (l timeline) x(t time.Time) string { return percent(l.share(t)) }

// width is that of a sale's bar: to the edge if it has no end, and never too thin to see.
func (l timeline) width(s sale.Sale) string {
	end := 100.0
	if s.EndsAt != nil {
		end = l.share(*s.EndsAt)
	}
	return percent(max(end-l.share(s.StartsAt), 0.8))
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", share) }

// tick is a round time on the axis.
type tick struct {
	at    time.Time
	label string
}

// ticks returns a few round times on the clocks of zone, clear of both edges.
func (l timeline) ticks(zone *time.Location) []tick {
	const most = 7
	span, from := l.to.Sub(l.from), l.from.In(zone)
	year, month, date := from.Date()
	nth, layout := func(n int) time.Time {
		return time.Date(year, month+time.Month(n*(int(span/(30*day*most))+1)), 1, 0, 0, 0, 0, zone)
	}, "2006-01"
	for _, minutes := range []int{15, 30, 60, 3 * 60, 6 * 60, 12 * 60, 24 * 60, 2 * 24 * 60, 7 * 24 * 60, 14 * 24 * 60} {
		if span/(time.Duration(minutes)*time.Minute) < most {
			nth, layout = func(n int) time.Time { return time.Date(year, month, date, 0, n*minutes, 0, 0, zone) }, "01-02"
			break
		}
	}
	var ticks []tick
	for n := 0; nth(n).Before(l.to); n++ {
		at := nth(n)
		label := at.Format(layout)
		if at.Hour() != 0 || at.Minute() != 0 {
			label = at.Format("15:04")
		}
		if share := l.share(at); share > 4 && share < 96 {
			ticks = append(ticks, tick{at, label})
		}
	}
	return ticks
}
