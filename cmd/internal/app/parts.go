package app

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/catalog/sale"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/watch"
	"github.com/shelflife/shelflife/web"
)

// DB returns the instance's database.
func (a *App) DB() *database.DB { return a.db }

// Settings returns the instance's live settings.
func (a *App) Settings() *settings.Store { return a.settings }

// Access returns the store of users and tokens.
func (a *App) Access() *access.Store { return a.access }

// Products returns the instance's catalogue.
func (a *App) Products() *catalog.Store { return a.catalog.products }

// Batches returns the instance's batches.
func (a *App) Batches() *batch.Store { return a.catalog.batches }

// Sales returns the instance's timed sales.
func (a *App) Sales() *sale.Store { return a.catalog.sales }

// Cache returns the instance's cache.
func (a *App) Cache() *detail.Cache { return a.cache.Cache }

// Publisher returns what states and confirms visible_by.
func (a *App) Publisher() *publish.Publisher { return a.publisher }

// Incidents returns the store of incidents and channels.
func (a *App) Incidents() *incident.Store { return a.alerts.store }

// Watcher returns the instance's watcher, or nil if it has none.
func (a *App) Watcher() *watch.Watcher { return a.watcher }

// Routes lists the routes of the console and of the admin API that need a role.
func (a *App) Routes() []web.Route {
	return append(a.routers.console.Routes(), a.routers.admin.Routes()...)
}

// Muxes returns the router of each listener.
func (a *App) Muxes() map[string]*web.Mux {
	return map[string]*web.Mux{"api": a.routers.apiMux, "console": a.routers.consoleMux}
}

// Registry returns the instance's metrics.
func (a *App) Registry() *prometheus.Registry { return a.monitor.metrics.Registry }
