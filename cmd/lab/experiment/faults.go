package experiment

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

const answered = "Share answered"

// after runs an open load, with a fault at the end of the lead-in, and returns what follows the fault.
func (l Lab) after(ctx context.Context, r runner, length time.Duration, fault func() error) (load.Run, error) {
	run, err := load.Open{
		Rate: l.Rate, For: l.leadIn() + length, Next: r.popularity.Draw,
		Meanwhile: func(began time.Time) error {
			if err := rig.Sleep(ctx, l.leadIn()-time.Since(began)); err != nil {
				return err
			}
			return fault()
		},
	}.Run(ctx, r.Addr)
	return run.Between(l.leadIn(), l.leadIn()+length), err
}

func (l Lab) flush(ctx context.Context) (report.Result, error) {
	const peak = "Products read in the worst second"
	second := min(time.Second, l.Window)
	table := &report.Table{Title: fmt.Sprintf("The %v from FLUSHALL", l.Window), Columns: append([]string{peak, answered}, measureColumns()...)}
	chart := newTimeline("Products read from the database, a second", 0, l.Window, slice)
	chart.XTitle = "Seconds from FLUSHALL"

	f := l.newField()
	f.plan.Latency = &l.DBLatency
	defer f.stop()
	if err := f.enter(ctx, l.Products, shelflife, released); err != nil {
		return report.Result{}, err
	}
	err := l.inRounds(f.contenders, func(c rig.Contender) error {
		r := f.running[c.Title]
		// ASYNC empties Redis as suddenly, and does not also stall it.
		run, err := l.after(ctx, r, l.Window, func() error { return r.deployment.Redis.FlushAllAsync(ctx).Err() })
		tap, worst := r.deployment.Tap, 0.0
		for at := time.Duration(0); at+second <= run.Length; at += slice {
			worst = max(worst, tap.Traffic(run.Began.Add(at), second).Products/second.Seconds())
		}
		table.Add(c.Title, append([]float64{worst, run.Summary().Answered}, measures(tap, run)...)...)
		chart.draw(c.Title, run, func(part load.Run) float64 { return tap.Traffic(part.Began, slice).Products / slice.Seconds() })
		return err
	})
	return report.Result{
		Title: "Redis is flushed",
		Method: []string{fmt.Sprintf("%s requests a second fall due, by Zipf 0.99 over %s products, and Redis is emptied once in each turn. The TTL is an hour. Each statement takes %v more on average. %s",
			count(l.Rate), count(l.Products), l.DBLatency, settleMethod)},
		Charts:  []*report.Chart{chart.Chart},
		Tables:  []*report.Table{table},
		Targets: []report.Target{{Title: "FLUSHALL: peak database reads, to the release's", Measured: ratio(table, peak, shelflife, released), AtMost: 0.5}},
	}, err
}

func (l Lab) outage(ctx context.Context) (report.Result, error) {
	const title, inLast = "The database is down", "Share answered in the last TTL"
	length, stale := 10*l.ShortTTL, shelflifeWith("stale if error", "--stale-if-error=12h")
	table := &report.Table{Title: "Ten TTLs with no database", Columns: []string{answered, inLast, "Served a second", "p99, ms"}}
	chart := newTimeline("Share of requests answered", 0, length, l.ShortTTL/4)
	chart.XTitle = "Seconds from the database's failure"

	f := l.newField()
	f.plan.TTL, f.plan.Latency = l.ShortTTL, new(time.Duration(0))
	defer f.stop()
	if err := f.enter(ctx, l.Products, stale); err != nil || len(f.contenders) == 0 {
		return report.Result{Title: title}, err
	}
	l.Progress(fmt.Sprintf("no database for %v", length))
	r := f.running[stale.Title]
	run, err := l.after(ctx, r, length, func() error {
		r.deployment.Tap.Cut(true)
		return nil
	})
	chart.draw(stale.Title, run, func(part load.Run) float64 { return part.Summary().Answered })
	s := run.Summary()
	table.Add(stale.Title, s.Answered, run.Between(length-l.ShortTTL, length).Summary().Answered, s.PerSecond, s.P99)
	return report.Result{
		Title: title,
		Method: []string{fmt.Sprintf("%s requests a second fall due, by Zipf 0.99 over %s products whose entries live %v. The database then drops every connection, for %v. "+
			"A 503 is no answer, and nor is a request that waits a second for a connection. It is run once. %s", count(l.Rate), count(l.Products), l.ShortTTL, length, settleMethod)},
		Charts:  []*report.Chart{chart.Chart},
		Tables:  []*report.Table{table},
		Targets: []report.Target{{Title: "Database down for ten TTLs: share answered", Measured: table.Figure(stale.Title, answered), AtLeast: 0.85}},
	}, err
}

// The delays of slowRedis. Reads give up on Redis at 250 ms.
const (
	distant   = 20 * time.Millisecond
	slow      = 150 * time.Millisecond
	timingOut = 400 * time.Millisecond
)

func lateBy(c rig.Contender, delay time.Duration) rig.Contender {
	c.Title += fmt.Sprintf(", %v late", delay)
	return c
}

func (l Lab) slowRedis(ctx context.Context) (report.Result, error) {
	f := l.newField()
	f.plan.Delayed = true
	defer f.stop()
	ours, theirs := shelflife, released
	ours.Flags, theirs.Flags = localCopyOff.Flags, localCopyOff.Flags
	if err := f.enter(ctx, l.Products, ours, theirs); err != nil {
		return report.Result{}, err
	}
	type turn struct {
		runner
		delay time.Duration
	}
	var order []rig.Contender
	turns := map[string]turn{}
	for _, c := range f.contenders {
		for _, delay := range []time.Duration{0, distant, slow, timingOut} {
			order, turns[lateBy(c, delay).Title] = append(order, lateBy(c, delay)), turn{f.running[c.Title], delay}
		}
	}

	table := &report.Table{Title: count(l.Crowd) + " clients", Columns: []string{throughput, median, p99, answered, "Share from Redis"}}
	err := l.inRounds(order, func(c rig.Contender) error {
		t := turns[c.Title]
		t.deployment.Delay.Set(t.delay)
		defer t.deployment.Delay.Set(0)
		// The lead-in is a whole window, so that the breaker can close after the turn before.
		run, err := load.Closed{Connections: l.Crowd, For: 2 * l.Window, Next: load.InTurn(l.Products), MayFail: true}.Run(ctx, t.Addr)
		s := run.Between(l.Window, 2*l.Window).Summary()
		table.Add(c.Title, s.PerSecond, s.P50, s.P99, s.Answered, s.HitPercent/100)
		return err
	})
	return report.Result{
		Title: "Redis is slow",
		Method: []string{fmt.Sprintf("%s clients ask without pause, for each of %s products in turn, so that no two share a read. Local copies are off, and Redis holds every product. "+
			"A relay holds its replies back. At %v reads give up on it, and the database answers, with no added latency.", count(l.Crowd), count(l.Products), timingOut)},
		Tables: []*report.Table{table},
		Targets: []report.Target{
			{Title: "Redis 20 ms late: throughput, to no delay", Measured: ratio(table, throughput, lateBy(ours, distant), lateBy(ours, 0)), AtLeast: 0.8},
			{Title: "Redis 150 ms late: throughput, to Redis timing out", Measured: ratio(table, throughput, lateBy(ours, slow), lateBy(ours, timingOut)), AtLeast: 0.8},
		},
	}, err
}
