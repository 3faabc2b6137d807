package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/shelflife/shelflife/cmd/lab/load"
	"github.com/shelflife/shelflife/cmd/lab/report"
	"github.com/shelflife/shelflife/cmd/lab/rig"
)

func (l Lab) warm(ctx context.Context) (report.Result, error) {
	f, table := l.newField(), speedTable("Every product cached")
	defer f.stop()
	if err := f.enter(ctx, l.Products, limit, shelflife, goRedisCache, released, rueidisAside, goZero, smallTier, sturdyc); err != nil {
		return report.Result{}, err
	}
	if err := f.compete(ctx, table, l.Connections); err != nil {
		return report.Result{}, err
	}
	table.AddRatios("× the limit", throughput, limit.Title)
	best := fastest(table, redisPeers)
	return report.Result{
		Title: "Peers: warm",
		Method: []string{
			l.warmMethod(),
			"Shelflife is the real server, with its metrics, watcher, time limits, ETag and cache headers, and has its default of 32 MB for local copies. " +
				"The peers sit behind a bare echo handler, and have room for every product. " + settleMethod,
		},
		Tables: []*report.Table{table},
		Targets: []report.Target{
			{Title: "Warm: throughput, to the limit", Measured: ratio(table, throughput, shelflife, limit), AtLeast: 0.9},
			{Title: "Warm: throughput, to the best peer that uses Redis (" + best.Title + ")", Measured: ratio(table, throughput, shelflife, best), AtLeast: 1},
			{Title: "Warm: p99, to go-redis/cache", Measured: ratio(table, p99, shelflife, goRedisCache), AtMost: 1},
			{Title: "Warm: resident memory, to go-redis/cache", Measured: ratio(table, resident, shelflife, goRedisCache), AtMost: 0.6},
			{Title: "Warm: share of requests that reach Redis", Measured: table.Figure(shelflife.Title, redisGets), AtMost: 0.1},
			{Title: "Warm: throughput, to go-zero", Measured: ratio(table, throughput, shelflife, goZero), AtLeast: 3},
		},
	}, nil
}

func (l Lab) localOff(ctx context.Context) (report.Result, error) {
	f, busy, idle := l.newField(), speedTable(count(l.Connections)+" connections"), speedTable("One client, on an idle server")
	defer f.stop()
	if err := f.enter(ctx, l.Products, localCopyOff, goZero); err != nil {
		return report.Result{}, err
	}
	if err := errors.Join(f.compete(ctx, busy, l.Connections), f.compete(ctx, idle, 1)); err != nil {
		return report.Result{}, err
	}
	return report.Result{
		Title:  "Peers: every read from Redis",
		Method: []string{l.warmMethod(), "go-zero has no local tier, and Shelflife's is switched off. A lone client shows whether sharing a pipeline adds a wait."},
		Tables: []*report.Table{busy, idle},
		Targets: []report.Target{
			{Title: "Local copy off: throughput, to go-zero", Measured: ratio(busy, throughput, localCopyOff, goZero), AtLeast: 2},
			{Title: "One client, local copy off: median latency, to go-zero", Measured: ratio(idle, median, localCopyOff, goZero), AtMost: 1.2},
		},
	}, nil
}

func (l Lab) cold(ctx context.Context) (report.Result, error) {
	table := speedTable("Every request a miss")
	table.Columns = append(table.Columns, queries)
	err := l.inRounds(slices.Concat([]rig.Contender{shelflife, released}, redisPeers, []rig.Contender{sturdyc}), func(c rig.Contender) error {
		catalogue, err := l.Rig.CatalogueFor(ctx, c, l.Products)
		if err != nil {
			return err
		}
		return l.with(ctx, rig.Plan{Contender: c, Catalogue: catalogue, TTL: l.TTL}, nil, func(d *rig.Deployment, in *rig.Instance) error {
			before, beforeErr := l.Rig.Selects(ctx)
			figures, served, err := speedOf(ctx, d, in, load.Closed{Connections: l.Connections, For: l.Window, Next: load.EachOnce(l.Products)})
			after, afterErr := l.Rig.Selects(ctx)
			table.Add(c.Title, append(figures, float64(after-before)/served)...)
			return errors.Join(beforeErr, err, afterErr)
		})
	})
	if err != nil {
		return report.Result{}, err
	}
	best := fastest(table, redisPeers)
	return report.Result{
		Title: "Peers: cold start",
		Method: []string{fmt.Sprintf("Each turn starts a new process and an empty Redis. %d connections then ask for %v, for products in random order and none twice. "+
			"No latency is added to the database. Queries are all the SELECTs that MariaDB ran, background work included.", l.Connections, l.Window)},
		Tables: []*report.Table{table},
		Targets: []report.Target{
			{Title: "Cold: throughput, to the best peer that uses Redis (" + best.Title + ")", Measured: ratio(table, throughput, shelflife, best), AtLeast: 2.2},
			{Title: "Cold: queries a request, to the same peer", Measured: ratio(table, queries, shelflife, best), AtMost: 0.08},
		},
	}, nil
}

func (l Lab) large(ctx context.Context) (report.Result, error) {
	usual, large := shelflifeWith(count(l.Products)+" products"), shelflifeWith("larger: "+count(l.LargeProducts))
	f, table := l.newField(), speedTable("Every product cached")
	defer f.stop()
	if err := errors.Join(f.enter(ctx, l.Products, usual), f.enter(ctx, l.LargeProducts, large)); err != nil {
		return report.Result{}, err
	}
	if err := f.compete(ctx, table, l.Connections); err != nil {
		return report.Result{}, err
	}
	return report.Result{
		Title:  "A larger catalogue",
		Method: []string{l.warmMethod(), "Beside it runs the same on " + count(l.LargeProducts) + " products. Local copies have the same bound in both."},
		Tables: []*report.Table{table},
		Targets: []report.Target{
			{Title: count(l.LargeProducts) + " products: throughput, to that at " + count(l.Products), Measured: ratio(table, throughput, large, usual), AtLeast: 0.85},
		},
	}, nil
}
