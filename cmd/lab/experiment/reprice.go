package experiment

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

const (
	hotShare = 0.1
	// slice is the width of a point in a chart over time.
	slice = 100 * time.Millisecond

	readsRatio = "Products read, × before"
)

func (l Lab) popularity() load.Popularity { return load.Zipf(l.Products).WithHotKey(hotShare) }

func (l Lab) perSecond(popularity load.Popularity) func(id int64) float64 {
	return func(id int64) float64 { return float64(l.Rate) * popularity.Share(id) }
}

func (l Lab) reprice(ctx context.Context) (report.Result, error) {
	l.Progress("preparing the catalogue")
	catalogue, err := l.Rig.Catalogue(ctx, l.Products)
	if err != nil {
		return report.Result{}, err
	}
	// The edited products change between turns, so each turn fills its own.
	unedited := firstIDs(l.Products)[l.Edited:]
	ours, oursErr := l.stockFor(ctx, l.tapped(shelflife, catalogue, l.TTL), unedited)
	theirs, theirsErr := l.stockFor(ctx, l.tapped(overwrite, catalogue, l.TTL), unedited)
	if err := errors.Join(oursErr, theirsErr); err != nil {
		return report.Result{}, err
	}

	findings, popularity := l.newRepriceFindings(), l.popularity()
	err = l.inRounds(strategies, func(c rig.Contender) error {
		plan, entries := l.tapped(c, catalogue, l.TTL), theirs
		if c.IsShelflife() {
			entries = ours
		}
		return l.with(ctx, plan, entries.steady(plan, l.perSecond(popularity)), func(d *rig.Deployment, in *rig.Instance) error {
			return l.repriceUnderLoad(ctx, d, in, popularity, findings)
		})
	})
	return l.repriceResult(findings), err
}

func (l Lab) repriceUnderLoad(ctx context.Context, d *rig.Deployment, in *rig.Instance, popularity load.Popularity, findings repriceFindings) error {
	editAt := l.leadIn() + findings.half
	var editTook time.Duration
	run, err := load.Open{
		Rate: l.Rate, For: editAt + findings.half, Next: popularity.Draw,
		Meanwhile: func(began time.Time) error {
			if err := rig.Sleep(ctx, editAt-time.Since(began)); err != nil {
				return err
			}
			err := in.Reprice(ctx, newPrice(), firstIDs(l.Edited)...)
			editTook = time.Since(began) - editAt
			return err
		},
	}.Run(ctx, in.Addr)
	if err == nil {
		findings.add(d, run.Between(l.leadIn(), run.Length), editTook)
	}
	return err
}

type repriceFindings struct {
	half           time.Duration // is measured on each side of the edit's start
	before, during *report.Table
	charts         []*report.Chart
}

func (l Lab) newRepriceFindings() repriceFindings {
	f := repriceFindings{half: max(l.Window/2, slice).Truncate(slice)}
	f.before = &report.Table{Title: fmt.Sprintf("The %v before the edit", f.half), Columns: measureColumns()}
	f.during = &report.Table{
		Title:   fmt.Sprintf("The %v from the start of the edit", f.half),
		Note:    "Reads include those that a strategy makes to refresh its entries.",
		Columns: append(measureColumns(), readsRatio, "Edit took, ms"),
	}
	var x []float64
	for at := -f.half; at < f.half; at += slice {
		x = append(x, (at + slice/2).Seconds())
	}
	for _, title := range []string{"Products read from the database, a second", "Queries a second", "Database connections in use, peak", "Mean latency, ms", "p99.9 latency, ms", "Hit rate, %"} {
		f.charts = append(f.charts, &report.Chart{
			Title: title, XTitle: "Seconds from the start of the edit", X: x,
			Shown: titles(shelflife, publishNow, unlockedDelete, lockedDelete, overwrite),
		})
	}
	return f
}

func measureColumns() []string {
	return []string{"Served a second", "Products read a second", "Queries a second", "Connections, peak", "Mean, ms", "p99.9, ms", "Hit rate, %"}
}

// measures returns the figures of a stretch, in the order of measureColumns.
func measures(tap *rig.Tap, run load.Run) []float64 {
	served, database, seconds := run.Summary(), tap.Traffic(run.Began, run.Length), run.Length.Seconds()
	return []float64{served.PerSecond, database.Products / seconds, database.Queries / seconds, database.Connections, served.Mean, served.P999, served.HitPercent}
}

func (f repriceFindings) add(d *rig.Deployment, run load.Run, editTook time.Duration) {
	const reads = 1
	before, during := measures(d.Tap, run.Between(0, f.half)), measures(d.Tap, run.Between(f.half, run.Length))
	f.before.Add(d.Title, before...)
	f.during.Add(d.Title, append(during, during[reads]/before[reads], milliseconds(editTook))...)

	lines := make([][]float64, len(f.charts))
	for at := time.Duration(0); at < run.Length; at += slice {
		for i, value := range measures(d.Tap, run.Between(at, at+slice))[reads:] {
			lines[i] = append(lines[i], value)
		}
	}
	for i, chart := range f.charts {
		chart.Add(d.Title, lines[i]...)
	}
}

func (l Lab) repriceResult(f repriceFindings) report.Result {
	return report.Result{
		Title: "Repricing under load",
		Method: []string{
			fmt.Sprintf("%s requests a second fall due whatever the server does: a tenth for one product, the rest spread by Zipf 0.99 over %s. "+
				"One edit then reprices the %s busiest. Entries live %v, and each statement takes %v more on average.",
				count(l.Rate), count(l.Products), count(l.Edited), l.TTL, l.DBLatency),
			"Redis starts as it would be after hours of this load, so entries expire at their usual pace. Latency counts from when a request fell due, " +
				"and so includes the lateness of the generator's timers. A request that waits a second for a connection is given up, and is not served.",
		},
		Charts:  f.charts,
		Tables:  []*report.Table{f.during, f.before},
		Targets: []report.Target{{Title: "During a batch edit: database reads, to their level before it", Measured: f.during.Figure(shelflife.Title, readsRatio), AtLeast: 0.9, AtMost: 1.1}},
	}
}
