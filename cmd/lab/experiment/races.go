package experiment

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
)

// The ways in which an edit is made to go wrong.
const (
	missMeetsEdit = iota
	twoEdits
	writesRefused
	crashBeforeRetry
	scenarios
)

func (l Lab) races(ctx context.Context) (report.Result, error) {
	// One strategy stages its races at a time, since they turn on timing. The
	// waiting that follows is light, and overlaps.
	var staging sync.Mutex
	outcomes := make([][scenarios][]*trial, len(strategies))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, c := range strategies {
		staging.Lock()
		l.Progress(fmt.Sprintf("%d of %d: %s", i+1, len(strategies), c.Title))
		group.Go(func() (err error) {
			staged := sync.OnceFunc(staging.Unlock)
			defer staged()
			if outcomes[i], err = l.race(groupCtx, c, staged); err != nil {
				return fmt.Errorf("%s: %w", c.Title, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return report.Result{}, err
	}

	racing := &report.Table{
		Title: "Races",
		Note: "A miss meets an edit: the product is not cached, and one customer asks for it at a random moment of the edit. " +
			"Two edits: the product is read all the time, and the two instances edit it at about the same moment.",
		Columns: slices.Concat(outcomeColumns("A miss meets an edit"), outcomeColumns("Two edits")),
	}
	faults := &report.Table{
		Title: "Faults",
		Note: fmt.Sprintf("Redis refuses writes while cached products are edited, and takes them again %v later. ", l.leadIn()) +
			"In a crash, the instance that took the edits is killed before then.",
		Columns: slices.Concat([]string{"Edits refused, %"}, outcomeColumns("Writes refused"), outcomeColumns("And a crash")),
	}
	promises := &report.Table{Title: "Against visible_by", Columns: []string{"Trials", "Wrong after visible_by"}}
	for i, c := range strategies {
		o := outcomes[i]
		racing.Add(c.Title, slices.Concat(outcome(o[missMeetsEdit]), outcome(o[twoEdits]))...)
		refused := percent(o[writesRefused], func(t *trial) bool { return t.refused })
		faults.Add(c.Title, slices.Concat([]float64{refused}, outcome(o[writesRefused]), outcome(o[crashBeforeRetry]))...)
		if all := slices.Concat(o[:]...); c.IsShelflife() {
			promises.Add(c.Title, float64(len(all)), tally(all, func(t *trial) bool { return t.lastWrong.After(t.promised) }))
		}
	}
	lost, err := l.crashes(ctx)
	return report.Result{
		Title: "Races and faults",
		Method: []string{
			fmt.Sprintf("Two instances share a Redis, entries live %v, and each statement takes %v more on average. Each race is staged %s times, a product each. "+
				"A trial is wrong if, %v or more after its edits were answered, a customer gets a price that the database does not end up with.",
				l.ShortTTL, l.DBLatency, count(l.Trials), l.settling()),
			"These are the odds once the race is on, not the odds of an ordinary edit. Shelflife and expiry leave the old price in place by design; Shelflife says until when.",
		},
		Tables: []*report.Table{racing, faults, promises, lost},
	}, err
}

func outcomeColumns(scenario string) []string {
	return []string{scenario + ": wrong, %", "For, median, s", "For, longest, s"}
}

func outcome(trials []*trial) []float64 {
	var lasted []float64
	for _, t := range trials {
		if t.wrong() {
			lasted = append(lasted, t.lastWrong.Sub(t.answered).Seconds())
		}
	}
	slices.Sort(lasted)
	return []float64{percent(trials, (*trial).wrong), load.Quantile(lasted, .5), load.Quantile(lasted, 1)}
}

func percent(trials []*trial, is func(*trial) bool) float64 {
	return 100 * tally(trials, is) / float64(len(trials))
}

func tally(trials []*trial, is func(*trial) bool) (n float64) {
	for _, t := range trials {
		if is(t) {
			n++
		}
	}
	return n
}
