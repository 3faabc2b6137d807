package app

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/monitor/drift"
	overviewview "github.com/shelflife/shelflife/views/overview"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/admin"
	"github.com/shelflife/shelflife/web/api"
	"github.com/shelflife/shelflife/web/console"
	"github.com/shelflife/shelflife/web/console/account"
	"github.com/shelflife/shelflife/web/console/auditlog"
	"github.com/shelflife/shelflife/web/console/batches"
	"github.com/shelflife/shelflife/web/console/cache"
	"github.com/shelflife/shelflife/web/console/channels"
	"github.com/shelflife/shelflife/web/console/fields"
	"github.com/shelflife/shelflife/web/console/home"
	"github.com/shelflife/shelflife/web/console/incidents"
	"github.com/shelflife/shelflife/web/console/link"
	"github.com/shelflife/shelflife/web/console/overview"
	"github.com/shelflife/shelflife/web/console/products"
	"github.com/shelflife/shelflife/web/console/sales"
	"github.com/shelflife/shelflife/web/console/settings"
	"github.com/shelflife/shelflife/web/console/sheets"
	"github.com/shelflife/shelflife/web/console/visibility"
	"github.com/shelflife/shelflife/web/console/why"
	"github.com/shelflife/shelflife/web/openapi"
)

// routers has a mux for each listener. The admin API and the console share one.
type routers struct {
	apiMux, consoleMux *web.Mux
	admin              *admin.Router
	console            *console.Router
}

// route mounts every route of the instance.
func (a *App) route() routers {
	newMux := func(observe func(route string, status int, took time.Duration)) *web.Mux {
		return web.NewMux(web.MuxConfig{Log: a.log, Ready: a.ready, TrustedProxies: a.config.proxies(), Observe: observe})
	}
	r := routers{apiMux: newMux(a.monitor.metrics.CustomerRequest), consoleMux: newMux(a.monitor.metrics.ConsoleRequest)}
	api.Mount(r.apiMux, api.Config{Cache: a.cache.Cache, Now: a.db.Now, Origins: a.config.CORSOrigins, Edge: a.settings.Edge})
	openapi.Mount(r.apiMux, r.consoleMux)
	web.MountMetrics(r.consoleMux, a.monitor.metrics.Handler())

	r.admin = admin.NewRouter(r.consoleMux, a.access)
	r.console = console.NewRouter(r.consoleMux, "/admin/", console.Config{
		Access:         a.access,
		Translations:   a.translations,
		Now:            a.db.Now,
		Zone:           func() *time.Location { return a.settings.Current().Location() },
		Mode:           a.mode,
		Linked:         a.link.owned,
		DeclaredFields: a.catalog.products.DeclaredFields,
		URL:            a.ConsoleURL(),
		LiveParts:      a.config.DBConns / 4,
	})
	// One importer, so that the API and the console share its limit on files read at once.
	importer := sheet.NewImporter(a.catalog.products, a.catalog.batches)
	a.mountAdminAPI(r.admin, importer)
	a.mountHomePage(r.console)
	a.mountPricingPages(r.console, importer)
	a.mountMonitoringPages(r.console)
	a.mountAdministrationPages(r.console)
	return r
}

func (a *App) mountAdminAPI(router *admin.Router, importer *sheet.Importer) {
	c := a.catalog
	edits := admin.Batches{Store: c.batches, Sales: c.sales, Publisher: a.publisher, Settings: a.settings.Current}
	router.MountProducts(c.products, edits)
	router.MountProductList(c.products, a.db.Now)
	router.MountBatches(edits)
	router.MountSaleList(c.sales, a.db.Now)
	router.MountImports(edits, importer)
	router.MountPlans(edits, a.db.Now)
	router.MountPrices(c.products.WithPriorPrices(priorPriceWindow(a.settings)), a.db.Now)
	router.MountChanges(c.changes)
	router.MountProductCache(admin.ProductCache{Products: c.products, Cache: a.cache.Cache, Publisher: a.publisher})
	router.MountIncidents(a.alerts.store)
}

func (a *App) mountHomePage(router *console.Router) {
	c := a.catalog
	home.Pages{
		Batches: c.batches, Sales: c.sales, Products: c.products, Publisher: a.publisher, Incidents: a.alerts.store, Setup: a.setup(),
	}.Mount(router)
}

func (a *App) setup() overviewview.Setup {
	return overviewview.Setup{
		Demo: a.config.Demo, SQLite: a.db.IsSQLite(), EmbeddedRedis: a.redis.embedded != nil,
		ProductURL: a.sampleURL(), DeleteCommand: a.sampleDelete(),
	}
}

func (a *App) mountPricingPages(router *console.Router, importer *sheet.Importer) {
	c := a.catalog
	products.Pages{
		Products: c.products, Batches: c.batches, Publisher: a.publisher, Settings: a.settings, Look: a.cache.Look, Fields: c.fields, Views: c.views,
	}.Mount(router)
	fields.Pages{Fields: c.fields, Products: c.products}.Mount(router)
	batches.Pages{Batches: c.batches, Publisher: a.publisher, Settings: a.settings, Link: a.link.store}.Mount(router)
	link.Pages{Link: a.link.store, Batches: c.batches}.Mount(router)
	sales.Pages{Sales: c.sales, Products: c.products, Batches: c.batches}.Mount(router)
	sheets.Mount(router, sheets.Pages{
		Uploads: c.uploads, Importer: importer, Exporter: sheet.NewExporter(c.products, c.batches), Batches: c.batches, Views: c.views,
	})
	visibility.Pages{Batches: c.batches, Publisher: a.publisher, Settings: a.settings}.Mount(router)
	why.Pages{
		Products: c.products, Cache: a.cache.Cache, Publisher: a.publisher, Load: a.cache.source.Load, Now: a.db.Now,
		ProductID: a.cache.ID, Settings: a.settings.Current,
	}.Mount(router)
}

func (a *App) mountMonitoringPages(router *console.Router) {
	embedded := a.redis.embedded
	overview.Pages{
		Samples: a.monitor.samples, Batches: a.catalog.batches, Publisher: a.publisher, Incidents: a.alerts.store, Setup: a.setup(),
	}.Mount(router)
	cache.Pages{
		Cache: a.cache.Cache, Keys: a.cache.Cache, Watcher: a.watcher, Products: a.catalog.products,
		Auditor: drift.New(drift.Config{Cache: a.cache.Cache, Load: a.cache.source.Load, Now: a.db.Now}),
	}.Mount(router)

	pages := incidents.Pages{
		Store: a.alerts.store, Desk: a.alerts.desk, Tracer: a.alerts.tracer, Products: a.catalog.products,
		Samples: a.monitor.samples, ProductID: a.cache.ID, WatchingOff: a.watcher == nil, Embedded: embedded != nil,
	}
	if a.config.Demo && embedded != nil {
		pages.PlayRogue = func(ctx context.Context) (int, error) { return embedded.PlayRogue(ctx, a.config.KeyPrefix) }
	}
	pages.Mount(router)
}

func (a *App) mountAdministrationPages(router *console.Router) {
	account.Mount(router, a.access)
	if a.signOn != nil {
		account.MountSignOn(router, a.access, a.signOn)
	}
	channels.Mount(router, a.alerts.store, a.alerts.desk)
	settings.Pages{Settings: a.settings, Publisher: a.publisher, HotKeys: a.cache.HotKeys, Samples: a.monitor.samples}.Mount(router)
	auditlog.Pages{DB: a.db, Products: a.catalog.products, Batches: a.catalog.batches}.Mount(router)
}
