// Package app builds a running instance from Shelflife's parts. The command and
// the end-to-end tests both run this.
package app

import (
	"context"
	"log/slog"
	"sync"

	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/sampletraffic"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/signon"
	"github.com/shelflife/shelflife/monitor/watch"
	"github.com/shelflife/shelflife/views/locales"
)

// App is one running instance.
type App struct {
	*lifecycle
	*listeners
	config       Config
	translations *i18n.Catalog

	db        *database.DB
	redis     cacheServer
	settings  *settings.Store
	monitor   monitoring
	catalog   catalogStores
	access    *access.Store
	signOn    *signon.Provider // nil without --oidc-issuer
	alerts    alerting
	cache     productCache
	publisher *publish.Publisher
	watcher   *watch.Watcher // nil with --no-watch
	link      shopLink
	routers   routers

	generatedPassword string
	colleaguePassword string
}

var loadTranslations = sync.OnceValues(func() (*i18n.Catalog, error) { return i18n.Load(locales.Files) })

// Start returns once the instance is serving. ctx bounds only the start. Parts
// stop in the reverse of the order in which they are built here.
func Start(ctx context.Context, config Config, log *slog.Logger) (_ *App, err error) {
	life := newLifecycle(log)
	defer func() {
		if err != nil {
			life.Stop()
		}
	}()

	translations, err := loadTranslations()
	if err != nil {
		return nil, err
	}
	listeners, err := listen(life, config.HTTPFlags)
	if err != nil {
		return nil, err
	}
	signOn, err := openSignOn(config.SignOnFlags, listeners.ConsoleURL(), log)
	if err != nil {
		return nil, err
	}
	db, err := openDatabase(ctx, life, config.DatabaseFlags)
	if err != nil {
		return nil, err
	}
	redis, err := openRedis(ctx, life, config.RedisFlags)
	if err != nil {
		return nil, err
	}
	settings, err := openSettings(ctx, life, config, db)
	if err != nil {
		return nil, err
	}
	catalog, err := openCatalog(ctx, life, config, db, settings)
	if err != nil {
		return nil, err
	}
	leases := joblease.New(db, log)
	startChangeLog(life, leases, catalog.changes)
	life.onOneInstance(leases, "field_index", catalog.fields.Run)
	monitor := startMonitoring(life, config.RetentionFlags, db)
	alerts, err := startAlerting(ctx, life, config, alertingDeps{
		db: db, leases: leases, redis: redis, settings: settings, registry: monitor.metrics.Registry,
		translations: translations, consoleURL: listeners.ConsoleURL(), events: changeEvents{catalog.changes, catalog.batches},
	})
	if err != nil {
		return nil, err
	}
	cache, err := startCache(ctx, life, config, db, redis, settings, monitor.metrics, alerts.outages)
	if err != nil {
		return nil, err
	}
	publisher, err := startPublisher(life, config, publisherDeps{
		db: db, leases: leases, redis: redis, settings: settings, registry: monitor.metrics.Registry,
		batches: catalog.batches, cache: cache, desk: alerts.desk, outages: alerts.outages,
	})
	if err != nil {
		return nil, err
	}
	watcher, err := startWatcher(life, config, redis, monitor.metrics.Registry, alerts.desk, publisher)
	if err != nil {
		return nil, err
	}
	alerts.tracer = startTracer(life, redis, alerts, watcher)
	// After the publisher, so that an apply in progress at Stop can still use it.
	startCatalogJobs(life, config.RetentionFlags, db, catalog)
	life.onOneInstance(leases, "planned_changes", catalog.batches.RunPlans)
	link, err := startLink(ctx, life, config, linkDeps{db: db, leases: leases, registry: monitor.metrics.Registry, catalog: catalog, alerts: alerts})
	if err != nil {
		return nil, err
	}
	// After all else that can fail, or a generated password could be stored and never printed.
	access, generatedPassword, err := openAccess(ctx, life, config, db)
	if err != nil {
		return nil, err
	}

	a := &App{
		lifecycle: life, listeners: listeners, config: config, translations: translations, signOn: signOn,
		db: db, redis: redis, settings: settings, monitor: monitor, catalog: catalog, access: access, alerts: alerts,
		cache: cache, publisher: publisher, watcher: watcher, link: link, generatedPassword: generatedPassword,
	}
	a.routers = a.route()
	if config.Demo {
		a.colleaguePassword = a.addDemoColleague(ctx)
		life.background(func(ctx context.Context) { sampletraffic.Run(ctx, a.routers.apiMux) })
	}
	listeners.serve(life, a.routers.apiMux, a.routers.consoleMux)
	life.onStop(func(context.Context) { a.routers.admin.EndWaits() })
	return a, nil
}

// Run blocks until ctx ends or a listener fails, and then stops the instance.
func (a *App) Run(ctx context.Context) error {
	defer a.Stop()
	select {
	case err := <-a.failed:
		return err
	case <-ctx.Done():
	}
	a.log.Info("stopping")
	a.drain()
	return nil
}
