package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

// longTTL keeps entries from expiring while others take their turns.
const longTTL = time.Hour

// The columns of a table of speeds.
const (
	throughput = "Requests a second"
	median     = "p50, ms"
	p99        = "p99, ms"
	cpu        = "Its CPU a request, µs"
	resident   = "Resident, MB"
	redisGets  = "Redis GETs a request"
	queries    = "Queries a request"
)

func speedTable(title string) *report.Table {
	return &report.Table{Title: title, Columns: []string{throughput, median, p99, cpu, resident, redisGets}}
}

// A field is contenders that all run at once, warm, and take turns under load.
type field struct {
	Lab
	plan       rig.Plan // what the deployments have in common
	answers    []aged   // what every peer stores
	contenders []rig.Contender
	running    map[string]runner // by title
	stops      []func()
}

type runner struct {
	*rig.Instance
	deployment *rig.Deployment
	popularity load.Popularity
}

func (l Lab) newField() *field {
	return &field{Lab: l, plan: rig.Plan{TTL: longTTL}, running: map[string]runner{}}
}

func (f *field) stop() {
	for _, stop := range f.stops {
		stop()
	}
}

// enter starts contenders on a catalogue, and has each serve every product once.
func (f *field) enter(ctx context.Context, products int, contenders ...rig.Contender) error {
	for _, c := range f.chosen(contenders) {
		f.Progress("warming " + c.Title)
		catalogue, err := f.Rig.CatalogueFor(ctx, c, products)
		if err != nil {
			return err
		}
		plan := f.plan
		plan.Contender, plan.Catalogue = c, catalogue
		d, err := f.Rig.Deploy(ctx, plan)
		if err != nil {
			return err
		}
		f.stops = append(f.stops, d.Stop)
		in, err := d.Start(ctx)
		if err != nil {
			return err
		}
		r := runner{in, d, load.Zipf(products)}
		if err := f.warmUp(ctx, r); err != nil {
			return fmt.Errorf("%s: %w", c.Title, err)
		}
		f.contenders, f.running[c.Title] = append(f.contenders, c), r
	}
	return nil
}

// compete measures every contender, in rounds.
func (f *field) compete(ctx context.Context, table *report.Table, connections int) error {
	return f.inRounds(f.contenders, func(c rig.Contender) error {
		r := f.running[c.Title]
		loop := load.Closed{Connections: connections, For: f.leadIn(), Next: r.popularity.Draw}
		if _, err := loop.Run(ctx, r.Addr); err != nil {
			return err
		}
		loop.For = f.Window
		figures, _, err := speedOf(ctx, r.deployment, r.Instance, loop)
		table.Add(c.Title, figures...)
		return err
	})
}

// speedOf returns the figures of one turn, in the order of a speedTable.
func speedOf(ctx context.Context, d *rig.Deployment, in *rig.Instance, loop load.Closed) (figures []float64, served float64, err error) {
	getsBefore, getsBeforeErr := d.Gets(ctx)
	cpuBefore, _, beforeErr := in.Usage()
	run, runErr := loop.Run(ctx, in.Addr)
	cpuAfter, bytes, afterErr := in.Usage()
	getsAfter, getsAfterErr := d.Gets(ctx)
	s := run.Summary()
	served = float64(s.Served)
	figures = []float64{s.PerSecond, s.P50, s.P99, float64((cpuAfter - cpuBefore).Microseconds()) / served, float64(bytes) / 1e6, float64(getsAfter-getsBefore) / served}
	return figures, served, errors.Join(getsBeforeErr, beforeErr, runErr, afterErr, getsAfterErr)
}

func ratio(table *report.Table, column string, of, to rig.Contender) report.Figure {
	return table.Figure(of.Title, column).Over(table.Figure(to.Title, column))
}

// fastest picks by median throughput.
func fastest(table *report.Table, contenders []rig.Contender) (best rig.Contender) {
	most := math.Inf(-1)
	for _, c := range contenders {
		if perSecond := table.Figure(c.Title, throughput).Median(); perSecond > most {
			best, most = c, perSecond
		}
	}
	return best
}

func (l Lab) warmMethod() string {
	return fmt.Sprintf("%d connections ask without pause, by Zipf 0.99 over %s products, after each was read once. Contenders take turns of %v, for %d rounds, "+
		"and a ratio compares turns of the same round. The TTL is an hour, so that nothing expires between turns.", l.Connections, count(l.Products), l.Window, l.Rounds)
}
