package experiment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

// askEvery is how often each product is asked for, and so the resolution.
const askEvery = 25 * time.Millisecond

var errAllVisible = errors.New("every product is visible")

func (l Lab) visible(ctx context.Context) (report.Result, error) {
	waits := &report.Table{Title: "From sending the edit to the new price", Columns: []string{"Median, ms", "90th percentile, ms", "Longest, ms"}}
	promises := &report.Table{
		Title:   "Against visible_by",
		Note:    "The margin is a product's visible_by, less the start of the last request that got its old price. A negative one is a broken promise.",
		Columns: []string{"Promised, median, ms", "Promised, longest, ms", "Margin, median, ms", "Margin, least, ms", "Broken promises"},
	}
	curve := &report.Chart{Title: "Products that show their new price, %", XTitle: "Milliseconds from sending the edit", LogX: true, Shown: titles(lockedDelete, overwrite, doubleDelete)}
	for ms := 10.0; ms < milliseconds(2*l.ShortTTL+time.Second); ms *= 1.05 {
		curve.X = append(curve.X, ms)
	}

	for i, c := range strategies {
		l.Progress(fmt.Sprintf("%d of %d: %s", i+1, len(strategies), c.Title))
		watch, err := l.watchEdit(ctx, c)
		if err != nil {
			return report.Result{}, fmt.Errorf("%s: %w", c.Title, err)
		}
		seen := watch.each(func(s observation) time.Duration { return s.firstNew.Sub(watch.sent) })
		waits.Add(c.Title, load.Quantile(seen, .5), load.Quantile(seen, .9), slices.Max(seen))
		curve.Add(c.Title, sharesUpTo(seen, curve.X)...)
		if c.IsShelflife() {
			promised := watch.each(func(s observation) time.Duration { return s.promised.Sub(watch.sent) })
			margins := watch.each(func(s observation) time.Duration { return s.promised.Sub(s.lastOld) })
			broken, _ := slices.BinarySearch(margins, 0)
			promises.Add(c.Title, load.Quantile(promised, .5), slices.Max(promised), load.Quantile(margins, .5), margins[0], float64(broken))
			curve.Add(c.Title+": visible_by", sharesUpTo(promised, curve.X)...)
			curve.Shown = append(curve.Shown, c.Title, c.Title+": visible_by")
		}
	}
	return report.Result{
		Title: "Time from edit to visible",
		Method: []string{fmt.Sprintf("One edit reprices %s busy products, whose entries are at all stages of a %v life. Each is asked for every %v. "+
			"A product is visible from the first answer with its new price that no old one follows. A wait for expiry grows with the TTL.",
			count(l.Edited), l.ShortTTL, askEvery)},
		Charts: []*report.Chart{curve},
		Tables: []*report.Table{waits, promises},
	}, nil
}

// An editWatch follows the answers for the products of one edit.
type editWatch struct {
	price []byte // as it stands in an answer
	sent  time.Time

	mu           sync.Mutex
	observations []observation // by id, less 1
}

// newEditWatch is for an edit that gives one price to the ids from 1 to edited.
func newEditWatch(price string, edited int) *editWatch {
	return &editWatch{price: []byte(`"price":"` + price + `"`), observations: make([]observation, edited)}
}

type observation struct {
	lastOld  time.Time // when the request began
	firstNew time.Time // when the answer came
	promised time.Time
}

func (l Lab) watchEdit(ctx context.Context, c rig.Contender) (*editWatch, error) {
	catalogue, err := l.Rig.Scratch(ctx, l.Edited)
	if err != nil {
		return nil, err
	}
	defer catalogue.Drop()
	plan, ids, price := l.tapped(c, catalogue, l.ShortTTL), firstIDs(l.Edited), newPrice()
	entries, err := l.stockFor(ctx, plan, ids)
	if err != nil {
		return nil, err
	}
	w := newEditWatch(price, l.Edited)
	steady := entries.steady(plan, func(int64) float64 { return 1 / askEvery.Seconds() })

	return w, l.with(ctx, plan, steady, func(_ *rig.Deployment, in *rig.Instance) error {
		longest := 2*l.ShortTTL + time.Minute
		ctx, cancel := context.WithTimeout(ctx, longest)
		defer cancel()
		_, err := load.Open{
			Rate: l.Edited * int(time.Second/askEvery), For: longest, Next: load.InTurn(l.Edited), Seen: w.see,
			Meanwhile: func(time.Time) error {
				if err := rig.Sleep(ctx, l.leadIn()/2); err != nil {
					return err
				}
				w.sent = time.Now()
				if err := in.Reprice(ctx, price, ids...); err != nil {
					return err
				}
				return w.follow(ctx, in, c, l.leadIn()/2)
			},
		}.Run(ctx, in.Addr)
		if errors.Is(err, errAllVisible) {
			return nil
		}
		return err
	})
}

func (w *editWatch) see(id int64, asked time.Time, body []byte) {
	if id > int64(len(w.observations)) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch s := &w.observations[id-1]; {
	case !bytes.Contains(body, w.price):
		if asked.After(s.lastOld) {
			s.lastOld, s.firstNew = asked, time.Time{}
		}
	case s.firstNew.IsZero():
		s.firstNew = time.Now()
	}
}

// follow ends the load once every product has shown its new price for a while.
// It reads the promises at the start and at the end, and keeps the earlier.
func (w *editWatch) follow(ctx context.Context, in *rig.Instance, c rig.Contender, while time.Duration) error {
	if err := w.readPromises(ctx, in, c); err != nil {
		return err
	}
	for !w.settled(while) {
		if err := rig.Sleep(ctx, askEvery); err != nil {
			return fmt.Errorf("a product never showed its new price: %w", err)
		}
	}
	if err := w.readPromises(ctx, in, c); err != nil {
		return err
	}
	return errAllVisible
}

func (w *editWatch) settled(while time.Duration) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !slices.ContainsFunc(w.observations, func(s observation) bool { return s.firstNew.IsZero() || time.Since(s.firstNew) < while })
}

func (w *editWatch) readPromises(ctx context.Context, in *rig.Instance, c rig.Contender) error {
	if !c.IsShelflife() {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i := range w.observations {
		group.Go(func() error {
			by, err := in.VisibleBy(ctx, int64(i)+1)
			w.mu.Lock()
			defer w.mu.Unlock()
			if s := &w.observations[i]; s.promised.IsZero() || by.Before(s.promised) {
				s.promised = by
			}
			return err
		})
	}
	return group.Wait()
}

// each measures every product, in milliseconds, and sorts the measures.
func (w *editWatch) each(measure func(observation) time.Duration) (sorted []float64) {
	for _, s := range w.observations {
		sorted = append(sorted, milliseconds(measure(s)))
	}
	slices.Sort(sorted)
	return sorted
}

// sharesUpTo gives, for each bound, the percentage of the values within it.
func sharesUpTo(sorted, bounds []float64) (shares []float64) {
	for _, bound := range bounds {
		within, _ := slices.BinarySearch(sorted, math.Nextafter(bound, math.Inf(1)))
		shares = append(shares, 100*float64(within)/float64(len(sorted)))
	}
	return shares
}
