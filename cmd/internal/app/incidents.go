package app

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/outage"
	"github.com/shelflife/shelflife/monitor/watch"
)

// IncidentFlags are flags of `shelflife serve`.
type IncidentFlags struct {
	Deployment string `placeholder:"NAME" help:"Names this installation in every message; the same on all instances. Without it, the database's name."`
	// AlertTick, which only tests set, shortens the waits of the watcher, the
	// outage checks and the messages. Zero means a second.
	AlertTick time.Duration `kong:"-"`
}

// alerting records incidents and tells people of them.
type alerting struct {
	store   *incident.Store
	desk    *incident.Desk
	outages *outage.Detector
	tracer  *incident.Tracer // nil where callers cannot be traced
}

type alertingDeps struct {
	db           *database.DB
	leases       *joblease.Leases
	redis        cacheServer
	settings     *settings.Store
	registry     *prometheus.Registry
	translations *i18n.Catalog
	consoleURL   string
	events       incident.EventSource
}

func startAlerting(ctx context.Context, life *lifecycle, config Config, deps alertingDeps) (alerting, error) {
	counters := metrics.NewIncidents(deps.registry)
	store := incident.NewStore(deps.db)
	store.UseEvents(deps.events)
	if err := useSecretKeys(ctx, life, config.SecretFlags, store); err != nil {
		return alerting{}, err
	}
	desk := incident.NewDesk(store, deps.leases, electInRedis(deps.redis.client, config.KeyPrefix), incident.Config{
		Deployment:   config.deployment(),
		Prefix:       config.KeyPrefix,
		PollEvery:    config.AlertTick,
		ConsoleURL:   deps.consoleURL,
		Translations: deps.translations,
		Zone:         func() *time.Location { return deps.settings.Current().Location() },
		Log:          life.log,
		OnOpened:     counters.Opened,
		OnDelivery:   counters.Delivered,
	})
	counters.Watch(desk)
	life.background(desk.Run)
	life.background(desk.RunEvents)
	desk.Refresh(ctx) // so that the first page has its banner
	startEncrypting(life, config.SecretFlags, desk)

	outages := &outage.Detector{Every: config.AlertTick, Log: life.log}
	outages.Settings = deps.settings
	life.background(func(ctx context.Context) { outages.Run(ctx, deps.db.Pool().PingContext, desk) })
	life.background(func(ctx context.Context) { outages.RunCheck(ctx, incident.ScopeRedis, deps.redis.ping, desk) })
	life.background(func(ctx context.Context) { outages.RunCheck(ctx, incident.ScopeWrites, checkWrites(deps.db), desk) })
	jobs := checkJobs(deps.db, deps.leases, deps.redis.ping)
	life.background(func(ctx context.Context) { outages.RunCheck(ctx, incident.ScopeJobs, jobs, desk) })
	retain(life, deps.db, "incidents", config.KeepIncidents, store.Prune)
	retain(life, deps.db, "deliveries", config.KeepDeliveries, store.PruneDeliveries)
	return alerting{store: store, desk: desk, outages: outages}, nil
}

// startTracer returns nil without a watcher, or on the embedded Redis, which has no MONITOR.
func startTracer(life *lifecycle, redis cacheServer, alerts alerting, watcher *watch.Watcher) *incident.Tracer {
	if watcher == nil || redis.embedded != nil {
		return nil
	}
	tracer := incident.NewTracer(alerts.store, alerts.desk, watcher)
	life.background(tracer.Run)
	return tracer
}

func (c Config) deployment() string {
	var database string
	if address, err := url.Parse(c.DB); err == nil {
		database = strings.TrimPrefix(address.Path, "/")
	}
	return cmp.Or(c.Deployment, database, "embedded")
}

var electionScript = redis.NewScript(`
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call('SETEX', KEYS[1], ARGV[2], ARGV[1])
return 1`)

// electInRedis picks the instance that notifies while the database is away.
// Its key is shaped like a fill lease's, so the service's ACL covers it.
func electInRedis(client redis.UniversalClient, prefix string) func(ctx context.Context, holder string, term time.Duration) bool {
	keys := []string{"lock:{" + prefix + "notify}"}
	return func(ctx context.Context, holder string, term time.Duration) bool {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		won, err := electionScript.Eval(ctx, client, keys, holder, int(term.Seconds())).Bool()
		return won || err != nil
	}
}

// Desk takes this instance's reports of incidents.
func (a *App) Desk() *incident.Desk { return a.alerts.desk }
