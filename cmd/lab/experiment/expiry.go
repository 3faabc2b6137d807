package experiment

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

// expiry switches Shelflife's defences off, one at a time.
func (l Lab) expiry(ctx context.Context) (report.Result, error) {
	result := report.Result{
		Title:  "Jitter, refresh-ahead, the filter and the TTL",
		Method: []string{fmt.Sprintf("Shelflife with one setting changed at a time, a run each. Each statement takes %v more on average.", l.DBLatency)},
	}
	catalogue, err := l.Rig.Catalogue(ctx, l.Products)
	for _, part := range []func(context.Context, rig.Catalogue, *report.Result) error{l.jitter, l.refreshAhead, l.unknownIDs, l.ttls} {
		if err == nil {
			err = part(ctx, catalogue, &result)
		}
	}
	return result, err
}

// under puts one instance under a load, and passes on what the database saw.
func (l Lab) under(ctx context.Context, plan rig.Plan, entries []aged, open load.Open, record func(*rig.Tap, load.Run)) error {
	l.Progress(plan.Title)
	return l.with(ctx, plan, entries, func(d *rig.Deployment, in *rig.Instance) error {
		run, err := open.Run(ctx, in.Addr)
		if err == nil {
			record(d.Tap, run)
		}
		return err
	})
}

// A timeline charts a part of each run, in steps.
type timeline struct {
	*report.Chart
	from, to, step time.Duration
}

func newTimeline(title string, from, to, step time.Duration) timeline {
	t := timeline{&report.Chart{Title: title, XTitle: "Seconds from the first fill"}, from, to, step}
	for at := from; at < to; at += step {
		t.X = append(t.X, (at + step/2).Seconds())
	}
	return t
}

func (t timeline) draw(line string, run load.Run, measure func(load.Run) float64) (values []float64) {
	for at := t.from; at < t.to; at += t.step {
		values = append(values, measure(run.Between(at, at+t.step)))
	}
	t.Add(line, values...)
	return values
}

func (l Lab) jitter(ctx context.Context, catalogue rig.Catalogue, result *report.Result) error {
	const step = time.Second // SETEX counts in seconds
	rate := l.Rate / 2
	products := min(l.Products, rate/2)
	from, to := max(l.ShortTTL/2, step).Truncate(step), (l.ShortTTL + l.ShortTTL/6 + 2*step).Truncate(step)
	chart := newTimeline("Entries filled together expire: products read a second", from, to, step)
	table := &report.Table{
		Title:   "Jitter",
		Note:    fmt.Sprintf("%s products are filled within half a second, for %v, and are read %s times a second in all. Refresh-ahead is off.", count(products), l.ShortTTL, count(rate)),
		Columns: []string{"Products read in the worst second", "Connections, peak"},
	}
	result.Charts, result.Tables = append(result.Charts, chart.Chart), append(result.Tables, table)
	for _, c := range []rig.Contender{shelflifeWith("jitter", "--refresh-ahead=0"), shelflifeWith("no jitter", "--refresh-ahead=0", "--ttl-jitter=0s")} {
		err := l.under(ctx, l.tapped(c, catalogue, l.ShortTTL), nil, load.Open{Rate: rate, For: to, Next: load.InTurn(products)}, func(tap *rig.Tap, run load.Run) {
			reads := chart.draw(c.Title, run, func(part load.Run) float64 { return tap.Traffic(part.Began, step).Products })
			table.Add(c.Title, slices.Max(reads), tap.Traffic(run.Began.Add(from), to-from).Connections)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l Lab) refreshAhead(ctx context.Context, catalogue rig.Catalogue, result *report.Result) error {
	rate, ttl := int(float64(l.Rate)*hotShare), max(l.ShortTTL/4, time.Second).Truncate(time.Second)
	from, to := ttl/2, 2*ttl+ttl/2
	chart := newTimeline("One hot product: requests that waited for the database", from, to, slice)
	table := &report.Table{
		Title:   "Refresh-ahead",
		Note:    fmt.Sprintf("One product is read %s times a second, through two lives of %v.", count(rate), ttl),
		Columns: []string{"Requests that waited", "Queries", "Mean, ms", "p99.9, ms"},
	}
	result.Charts, result.Tables = append(result.Charts, chart.Chart), append(result.Tables, table)
	for _, c := range []rig.Contender{shelflifeWith("refresh-ahead"), shelflifeWith("no refresh-ahead", "--refresh-ahead=0")} {
		err := l.under(ctx, l.tapped(c, catalogue, ttl), nil, load.Open{Rate: rate, For: to, Next: load.InTurn(1)}, func(tap *rig.Tap, run load.Run) {
			chart.draw(c.Title, run, func(part load.Run) float64 { return float64(part.Summary().Missed) })
			run = run.Between(from, to)
			s := run.Summary()
			table.Add(c.Title, float64(s.Missed), tap.Traffic(run.Began, run.Length).Queries, s.Mean, s.P999)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l Lab) unknownIDs(ctx context.Context, catalogue rig.Catalogue, result *report.Result) error {
	rate := l.Rate / 4
	table := &report.Table{
		Title:   "Unknown ids",
		Note:    fmt.Sprintf("%s requests a second, each for a new id that no product has.", count(rate)),
		Columns: []string{"Ids read a second", "Queries a second", "Mean, ms", "p99.9, ms"},
	}
	result.Tables = append(result.Tables, table)
	unknown := func() int64 { return int64(l.Products) + 1 + rand.Int64N(1e12) }
	for _, c := range []rig.Contender{shelflifeWith("filter"), shelflifeWith("no filter", "--no-bloom-filter")} {
		err := l.under(ctx, l.tapped(c, catalogue, l.TTL), nil, load.Open{Rate: rate, For: l.leadIn() + l.Window, Next: unknown}, func(tap *rig.Tap, run load.Run) {
			run = run.Between(l.leadIn(), run.Length)
			s, database := run.Summary(), tap.Traffic(run.Began, run.Length)
			table.Add(c.Title, database.Products/l.Window.Seconds(), database.Queries/l.Window.Seconds(), s.Mean, s.P999)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l Lab) ttls(ctx context.Context, catalogue rig.Catalogue, result *report.Result) error {
	table := &report.Table{
		Title:   "The TTL",
		Note:    fmt.Sprintf("%s requests a second over %s products, in real time, with Redis as hours of that load would leave it.", count(l.Rate), count(l.Products)),
		Columns: measureColumns(),
	}
	result.Tables = append(result.Tables, table)
	popularity := l.popularity()
	for _, seconds := range []int{60, 180, 300} {
		plan := l.tapped(shelflifeWith(fmt.Sprintf("TTL %d s", seconds)), catalogue, time.Duration(seconds)*time.Second)
		entries, err := l.stockFor(ctx, plan, firstIDs(l.Products))
		if err != nil {
			return err
		}
		open := load.Open{Rate: l.Rate, For: l.leadIn() + l.Window, Next: popularity.Draw}
		err = l.under(ctx, plan, entries.steady(plan, l.perSecond(popularity)), open, func(tap *rig.Tap, run load.Run) {
			table.Add(plan.Title, measures(tap, run.Between(l.leadIn(), run.Length))...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
