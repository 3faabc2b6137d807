package app

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/outage"
	"github.com/shelflife/shelflife/web/console/channels"
	"github.com/shelflife/shelflife/web/console/incidents"
)

// IncidentFlags are flags of `shelflife serve`.
type IncidentFlags struct {
	Deployment string `placeholder:"NAME" help:"Names this installation in every message; the same on all instances. Without it, the database's name."`
}

type incidentsPart struct {
	incidents *incident.Store
	desk      *incident.Desk
	outages   outage.Detector
}

func (a *App) startIncidents(ctx context.Context) error {
	counters := metrics.NewIncidents(a.metrics.Registry)
	a.incidents = incident.NewStore(a.db)
	a.desk = incident.NewDesk(a.incidents, a.leases, a.claimInRedis, incident.Config{
		Deployment:   a.deployment(),
		ConsoleURL:   a.ConsoleURL(),
		Translations: a.translations,
		Zone:         func() *time.Location { return a.settings.Current().Location() },
		Log:          a.log,
		OnOpened:     counters.Opened,
		OnDelivery:   counters.Delivered,
	})
	counters.Watch(a.desk)
	a.background(a.desk.Run)
	a.desk.Refresh(ctx) // so that the first page has its banner
	a.background(func(ctx context.Context) { a.outages.Run(ctx, a.db.Pool().PingContext, a.desk) })
	a.retain("incidents", a.config.KeepIncidents, a.incidents.Prune)
	a.retain("deliveries", a.config.KeepDeliveries, a.incidents.PruneDeliveries)
	a.admin.MountIncidents(a.incidents)
	return nil
}

// mountIncidents adds the pages, once the cache and the watcher exist.
func (a *App) mountIncidents(context.Context) error {
	pages := incidents.Pages{
		Store: a.incidents, Desk: a.desk, Products: a.products, Samples: a.samples, ProductID: a.cache.ID,
		WatchingOff: a.watcher == nil, Embedded: a.embeddedRedis != nil,
	}
	if !pages.WatchingOff && !pages.Embedded {
		pages.Tracer = incident.NewTracer(a.incidents, a.desk, a.watcher)
		a.background(pages.Tracer.Run)
	}
	if a.config.Demo && pages.Embedded {
		pages.PlayRogue = func(ctx context.Context) (int, error) { return a.embeddedRedis.PlayRogue(ctx, a.config.KeyPrefix) }
	}
	pages.Mount(a.console)
	channels.Mount(a.console, a.incidents, a.desk)
	return nil
}

// Incidents returns the store of incidents and channels.
func (a *App) Incidents() *incident.Store { return a.incidents }

func (a *App) deployment() string {
	var database string
	if address, err := url.Parse(a.config.DB); err == nil {
		database = strings.TrimPrefix(address.Path, "/")
	}
	return cmp.Or(a.config.Deployment, database, "embedded")
}

const claimScript = `
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call('SETEX', KEYS[1], ARGV[2], ARGV[1])
return 1`

// claimInRedis picks the instance that notifies while the database is away.
// Its key is shaped like a fill lease's, so the service's ACL covers it.
func (a *App) claimInRedis(ctx context.Context, holder string, term time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	key := "lock:{" + a.config.KeyPrefix + "notify}"
	won, err := redis.NewScript(claimScript).Eval(ctx, a.redis, []string{key}, holder, int(term.Seconds())).Bool()
	return won || err != nil
}

// noticingOutages wraps the cache's observer, so that sustained 503s become an incident.
func (a *App) noticingOutages(observer cachesvc.Observer) cachesvc.Observer {
	return refusalObserver{observer, &a.outages}
}

type refusalObserver struct {
	cachesvc.Observer
	detector *outage.Detector
}

func (o refusalObserver) Failed(err error) {
	o.Observer.Failed(err)
	o.detector.Refused(err)
}
