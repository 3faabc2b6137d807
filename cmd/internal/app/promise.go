package app

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/embedredis"
	"github.com/shelflife/shelflife/monitor/drift"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/watch"
	"github.com/shelflife/shelflife/web/admin"
	cachepages "github.com/shelflife/shelflife/web/console/cache"
	settingspages "github.com/shelflife/shelflife/web/console/settings"
	"github.com/shelflife/shelflife/web/console/visibility"
	"github.com/shelflife/shelflife/web/console/why"
)

const (
	maxDriftSample = 1000
	// keysPerReport is more than an incident keeps.
	keysPerReport = 100
)

type promisePart struct {
	publisher *publish.Publisher
}

func (a *App) startPromise(context.Context) error {
	if n := a.config.DriftSample; n < 0 || n > maxDriftSample {
		return fmt.Errorf("--drift-sample must be from 0 to %d", maxDriftSample)
	}
	counters := metrics.NewPromises(a.metrics.Registry)
	config := publish.Config{DB: a.db, Batches: a.batches, Cache: a.cache, Settings: a.settings, Log: a.log}
	config.OnLate = func(late publish.Lateness) {
		counters.Late(len(late.ProductIDs))
		a.reportEntries(incident.Late, late.ProductIDs, incident.Evidence{BatchID: late.BatchID, HealsBy: late.HealsBy})
	}
	if a.embeddedRedis != nil {
		config.ExpirySlack = embedredis.Tick
	}
	a.publisher = publish.New(config)
	a.batches.OnApplied(a.publisher.Promise)
	a.onOneInstance("publish", a.publisher.Run)
	a.background(a.publisher.RunDoubts)
	a.background(a.every(5*time.Second, "count pending promises", func(ctx context.Context) error {
		pending, err := a.publisher.Pending(ctx)
		if err == nil {
			counters.SetPending(pending)
		}
		return err
	}))
	if a.config.DriftSample > 0 {
		a.onOneInstance("drift", a.driftAuditor().Run)
	}

	a.admin.MountProductCache(admin.ProductCache{Products: a.products, Cache: a.cache, Publisher: a.publisher})
	visibility.Pages{Batches: a.batches, Publisher: a.publisher, Settings: a.settings}.Mount(a.console)
	cachepages.Pages{Cache: a.cache, Products: a.products}.Mount(a.console)
	why.Pages{Products: a.products, Cache: a.cache, Publisher: a.publisher, Load: a.source.Load, Now: a.db.Now}.Mount(a.console)
	settingspages.Pages{Settings: a.settings, Publisher: a.publisher, HotKeys: a.cache.HotKeys, Samples: a.samples}.Mount(a.console)
	return nil
}

func (a *App) driftAuditor() *drift.Auditor {
	return drift.New(drift.Config{
		Cache: a.cache, Load: a.source.Load, Promises: a.publisher, PerSecond: a.config.DriftSample, Now: a.db.Now, Log: a.log,
		OnDrift: func(found drift.Drift) {
			a.reportEntries(incident.Drift, found.ProductIDs, incident.Evidence{HealsBy: found.HealsBy})
		},
	})
}

func (a *App) reportEntries(kind incident.Kind, ids []int64, evidence incident.Evidence) {
	for _, id := range ids[:min(len(ids), keysPerReport)] {
		evidence.Keys = append(evidence.Keys, a.cache.Key(id))
	}
	a.desk.Report(incident.Report{Kind: kind, Count: int64(len(ids)), Evidence: evidence})
}

// doubtPromises tells the publisher of the findings after which Redis may hold
// older data than it did.
func (a *App) doubtPromises(finding watch.Finding) {
	switch {
	case finding.Kind != watch.Blind:
	case finding.Cause == watch.Restart:
		a.publisher.Distrust(publish.RedisRestarted)
	case finding.Cause == watch.Failover:
		a.publisher.Distrust(publish.RedisFailedOver)
	}
}

// Publisher returns the keeper of the instance's promises.
func (a *App) Publisher() *publish.Publisher { return a.publisher }
