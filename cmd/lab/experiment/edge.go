package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

func (l Lab) edge(ctx context.Context) (report.Result, error) {
	const byNginx, broken = "Share answered by nginx", "Broken promises"
	c := shelflifeWith("behind nginx", "--edge-ttl="+l.EdgeTTL.String())
	c.PublishNow = true
	l.Progress(c.Title)
	run, watch, err := l.behindNginx(ctx, c)
	if err != nil {
		return report.Result{}, err
	}

	chart := newTimeline(byNginx, 0, 2*l.EdgeTTL, l.EdgeTTL/10)
	chart.XTitle = "Seconds from nginx's start"
	chart.draw(c.Title, run, func(part load.Run) float64 { return part.Summary().ByEdge })
	s := run.Between(l.EdgeTTL, 2*l.EdgeTTL).Summary()
	margins := watch.each(func(s observation) time.Duration { return s.promised.Sub(s.lastOld) })
	late, _ := slices.BinarySearch(margins, 0)
	table := &report.Table{
		Title:   "The second edge TTL",
		Note:    "The margin is a product's visible_by, less the start of the last request that got its old price.",
		Columns: []string{byNginx, "Served a second", "p99, ms", "Margin, least, ms", broken},
	}
	table.Add(c.Title, s.ByEdge, s.PerSecond, s.P99, margins[0], float64(late))
	return report.Result{
		Title: "Behind nginx",
		Method: []string{fmt.Sprintf("%s requests a second fall due at an nginx, by Zipf 0.99 over %s products. The edge TTL is %v, and entries live %v. "+
			"nginx starts empty, and Redis as hours of load would leave it. The %s busiest products are repriced, with publish now, soon after nginx has fetched them. It is run once.",
			count(l.Rate), count(l.Products), l.EdgeTTL, l.TTL, count(l.Edited))},
		Charts:  []*report.Chart{chart.Chart},
		Tables:  []*report.Table{table},
		Targets: []report.Target{{Title: "Behind nginx: share that it answers", Measured: table.Figure(c.Title, byNginx), AtLeast: 0.8}},
	}, nil
}

// behindNginx runs for two edge TTLs, and until an edit shows through nginx.
func (l Lab) behindNginx(ctx context.Context, c rig.Contender) (run load.Run, w *editWatch, err error) {
	catalogue, err := l.Rig.Catalogue(ctx, l.Products)
	if err != nil {
		return run, nil, err
	}
	plan, popularity, price := rig.Plan{Contender: c, Catalogue: catalogue, TTL: l.TTL}, load.Zipf(l.Products), newPrice()
	entries, err := l.stockFor(ctx, plan, firstIDs(l.Products))
	if err != nil {
		return run, nil, err
	}
	w = newEditWatch(price, l.Edited)
	err = l.with(ctx, plan, entries.steady(plan, l.perSecond(popularity)), func(_ *rig.Deployment, in *rig.Instance) error {
		addr, stop, err := l.Rig.StartNginx(ctx, in)
		if err != nil {
			return err
		}
		defer stop()
		longest := 2*l.EdgeTTL + time.Minute
		ctx, cancel := context.WithTimeout(ctx, longest)
		defer cancel()
		run, err = load.Open{
			Rate: l.Rate, For: longest, Next: popularity.Draw, Seen: w.see,
			Meanwhile: func(began time.Time) error {
				if err := rig.Sleep(ctx, l.leadIn()); err != nil {
					return err
				}
				if err := in.Reprice(ctx, price, firstIDs(l.Edited)...); err != nil {
					return err
				}
				if err := w.follow(ctx, in, c, l.leadIn()); !errors.Is(err, errAllVisible) {
					return err
				}
				// The second that is added lets the last requests be answered.
				return errors.Join(rig.Sleep(ctx, 2*l.EdgeTTL+time.Second-time.Since(began)), errAllVisible)
			},
		}.Run(ctx, addr)
		if errors.Is(err, errAllVisible) {
			return ctx.Err()
		}
		return err
	})
	return run, w, err
}
