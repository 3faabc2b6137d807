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
	queries    = "Queries a request"
)

func speedTable(title string) *report.Table {
	return &report.Table{Title: title, Columns: []string{throughput, median, p99, cpu, resident}}
}

// A field is contenders that all run at once, warm, and take turns under load.
type field struct {
	Lab
	contenders []rig.Contender
	running    map[string]runner // by title
	stops      []func()
}

type runner struct {
	*rig.Instance
	popularity load.Popularity
}

func (l Lab) newField() *field { return &field{Lab: l, running: map[string]runner{}} }

func (f *field) stop() {
	for _, stop := range f.stops {
		stop()
	}
}

// enter starts contenders on a catalogue, and has each serve every product once.
func (f *field) enter(ctx context.Context, products int, contenders ...rig.Contender) error {
	f.Progress("preparing " + count(products) + " products")
	catalogue, err := f.Rig.Catalogue(ctx, products)
	if err != nil {
		return err
	}
	for _, c := range contenders {
		f.Progress("warming " + c.Title)
		d, err := f.Rig.Deploy(ctx, rig.Plan{Contender: c, Catalogue: catalogue, TTL: longTTL})
		if err != nil {
			return err
		}
		f.stops = append(f.stops, d.Stop)
		in, err := d.Start(ctx)
		if err != nil {
			return err
		}
		if _, err := (load.Closed{Connections: f.Connections, For: longTTL, Next: load.EachOnce(products)}).Run(ctx, in.Addr); err != nil {
			return fmt.Errorf("%s: %w", c.Title, err)
		}
		f.contenders, f.running[c.Title] = append(f.contenders, c), runner{in, load.Zipf(products)}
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
		figures, _, err := speedOf(ctx, r.Instance, loop)
		table.Add(c.Title, figures...)
		return err
	})
}

// speedOf returns the figures of one turn, in the order of a speedTable.
func speedOf(ctx context.Context, in *rig.Instance, loop load.Closed) (figures []float64, served float64, err error) {
	cpuBefore, _, beforeErr := in.Usage()
	run, runErr := loop.Run(ctx, in.Addr)
	cpuAfter, bytes, afterErr := in.Usage()
	s := run.Summary()
	served = float64(s.Served)
	figures = []float64{s.PerSecond, s.P50, s.P99, float64((cpuAfter - cpuBefore).Microseconds()) / served, float64(bytes) / 1e6}
	return figures, served, errors.Join(beforeErr, runErr, afterErr)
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
