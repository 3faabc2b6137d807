// Package experiment holds the lab's experiments.
package experiment

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

// Lab runs experiments.
type Lab struct {
	Settings
	Rig *rig.Rig
	// Progress is told of each step, and may be called concurrently.
	Progress func(step string)
}

// Experiment gives a result its title, method and findings.
type Experiment struct {
	Name string
	Run  func(Lab, context.Context) (report.Result, error)
}

// All lists the experiments, in the order of the report.
func All() []Experiment {
	return []Experiment{
		{"reprice", Lab.reprice},
		{"visible", Lab.visible},
		{"races", Lab.races},
		{"expiry", Lab.expiry},
		{"warm", Lab.warm},
		{"local-off", Lab.localOff},
		{"cold", Lab.cold},
		{"large", Lab.large},
		{"flush", Lab.flush},
		{"slow-redis", Lab.slowRedis},
		{"outage", Lab.outage},
		{"edge", Lab.edge},
	}
}

// chosen leaves out the contenders that --without names, and a release that was not given.
func (l Lab) chosen(contenders []rig.Contender) []rig.Contender {
	return slices.DeleteFunc(slices.Clone(contenders), func(c rig.Contender) bool {
		return !l.Rig.CanRun(c) || slices.ContainsFunc(l.Without, func(word string) bool { return strings.Contains(c.Title, word) })
	})
}

// inRounds gives every contender a turn in each round. Every other round goes
// backwards, so that a machine which drifts favours nobody.
func (l Lab) inRounds(contenders []rig.Contender, turn func(rig.Contender) error) error {
	order := l.chosen(contenders)
	for round := range l.Rounds {
		for i, c := range order {
			l.Progress(fmt.Sprintf("round %d of %d, turn %d of %d: %s", round+1, l.Rounds, i+1, len(order), c.Title))
			if err := turn(c); err != nil {
				return fmt.Errorf("%s: %w", c.Title, err)
			}
		}
		slices.Reverse(order)
	}
	return nil
}

// leadIn is load that is not measured, in which connections open and local
// copies fill.
func (l Lab) leadIn() time.Duration { return l.Window / 2 }

// tapped plans a deployment behind the shop's database latency.
func (l Lab) tapped(c rig.Contender, catalogue rig.Catalogue, ttl time.Duration) rig.Plan {
	return rig.Plan{Contender: c, Catalogue: catalogue, TTL: ttl, Latency: &l.DBLatency}
}

// with runs work on one instance of a new deployment, whose Redis holds entries.
func (l Lab) with(ctx context.Context, plan rig.Plan, entries []aged, work func(*rig.Deployment, *rig.Instance) error) error {
	d, err := l.Rig.Deploy(ctx, plan)
	if err != nil {
		return err
	}
	defer d.Stop()
	if err := preload(ctx, d, entries); err != nil {
		return err
	}
	in, err := d.Start(ctx)
	if err != nil {
		return err
	}
	return work(d, in)
}

// newPrice is above every sample product's, and all but surely never repeats.
func newPrice() string { return rig.Currency.Format(1e6 + rand.N(catalog.Amount(1e9))) }

// firstIDs lists the ids from 1 to n.
func firstIDs(n int) []int64 {
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = int64(i) + 1
	}
	return ids
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func count(n int) string { return humanize.Comma(int64(n)) }
