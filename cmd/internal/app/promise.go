package app

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/embedredis"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/drift"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/outage"
	"github.com/shelflife/shelflife/monitor/watch"
)

const (
	maxDriftSample = 1000
	// keysPerReport is more than an incident keeps.
	keysPerReport = 100
)

type publisherDeps struct {
	db       *database.DB
	leases   *joblease.Leases
	redis    cacheServer
	settings *settings.Store
	registry *prometheus.Registry
	batches  *batch.Store
	cache    productCache
	desk     *incident.Desk
	outages  *outage.Detector
}

// startPublisher starts what states and checks visible_by, and the drift audit.
func startPublisher(life *lifecycle, config Config, deps publisherDeps) (*publish.Publisher, error) {
	if n := config.DriftSample; n < 0 || n > maxDriftSample {
		return nil, fmt.Errorf("--drift-sample must be from 0 to %d", maxDriftSample)
	}
	counters := metrics.NewPromises(deps.registry)
	metrics.WatchSettings(deps.registry, deps.settings.Stale)
	options := publish.Config{DB: deps.db, Batches: deps.batches, Settings: deps.settings, Log: life.log}
	options.Cache, options.Inspect = deps.cache.Cache, deps.cache.Inspect
	options.OnLate = func(late publish.Lateness) {
		counters.Late(len(late.ProductIDs))
		deps.reportEntries(incident.Late, late.ProductIDs, incident.Evidence{BatchID: late.BatchID, HealsBy: late.HealsBy})
	}
	if deps.redis.embedded != nil {
		options.ExpirySlack = embedredis.Tick
	}
	publisher := publish.New(options)
	deps.batches.OnApplied(func(ctx context.Context, batchID int64) {
		publisher.Promise(ctx, batchID)
		deps.readOwnEdit(ctx)
	})
	life.onOneInstance(deps.leases, "publish", publisher.Run)
	life.background(publisher.RunDoubts)
	checkAssumptions(life, deps, publisher)
	retainBatchDetails(life, deps.db, config.KeepBatchDetails, publisher)
	life.repeat(loop.Loop{Name: "count_promises", Every: 5 * time.Second, Timeout: 5 * time.Second}, func(ctx context.Context) error {
		pending, err := publisher.Pending(ctx)
		if err == nil {
			counters.SetPending(pending)
		}
		return err
	})

	if config.DriftSample > 0 {
		auditor := drift.New(drift.Config{
			Cache: deps.cache.Cache, Load: deps.cache.source.Load, Promises: publisher,
			PerSecond: config.DriftSample, Now: deps.db.Now, Log: life.log,
			OnDrift: func(found drift.Drift) {
				deps.reportEntries(incident.Drift, found.ProductIDs, incident.Evidence{HealsBy: found.HealsBy})
			},
		})
		life.onOneInstance(deps.leases, "drift", auditor.Run)
	}
	return publisher, nil
}

// readOwnEdit keeps this instance from answering stale with a version that it has
// itself replaced, should the database fail before the log is next read.
func (d publisherDeps) readOwnEdit(ctx context.Context) {
	if d.settings.Current().StaleIfError == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = d.cache.ReadChanges(ctx) // the cache's own reads go on, and report a failure
}

func (d publisherDeps) reportEntries(kind incident.Kind, ids []int64, evidence incident.Evidence) {
	for _, id := range ids[:min(len(ids), keysPerReport)] {
		evidence.Keys = append(evidence.Keys, d.cache.Key(id))
	}
	d.desk.Report(incident.Report{Kind: kind, Count: int64(len(ids)), Evidence: evidence})
}

// distrustAfter tells the publisher of the findings after which Redis may hold
// older data than it did.
func distrustAfter(finding watch.Finding, publisher *publish.Publisher) {
	switch {
	case finding.Kind != watch.Blind:
	case finding.Cause == watch.Restart:
		publisher.Distrust(publish.RedisRestarted)
	case finding.Cause == watch.Failover:
		publisher.Distrust(publish.RedisFailedOver)
	}
}
