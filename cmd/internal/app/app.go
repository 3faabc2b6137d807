// Package app wires Shelflife's parts together, starts them in order, and stops
// them in reverse. The command and the end-to-end tests both run this.
package app

import (
	"context"
	"log/slog"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/views/locales"
)

// App is one running instance. Each part is set up by the file of its name,
// and hands the others only what they need.
type App struct {
	config       Config
	log          *slog.Logger
	db           *database.DB
	leases       *joblease.Leases
	translations *i18n.Catalog

	lifecycle
	httpPart
	accessPart
	monitorPart
	settingsPart
	redisPart
	catalogPart
	incidentsPart
	cachePart
	promisePart
	watchPart
}

// Start returns once the instance is serving. ctx bounds only the start.
func Start(ctx context.Context, config Config, log *slog.Logger) (*App, error) {
	translations, err := i18n.Load(locales.Files)
	if err != nil {
		return nil, err
	}
	a := &App{config: config, log: log, translations: translations}
	for _, step := range []func(context.Context) error{
		a.listen,
		a.openDatabase,
		a.openRedis,
		a.openSettings,
		a.startMonitor,
		a.openCatalog,
		a.openAccess,
		a.route,
		a.startIncidents,
		a.startCache,
		a.startPromise,
		a.startWatcher,
		a.mountIncidents,
		a.mountCatalog,
		a.mountWorkbench,
		a.mountSheets,
		a.mountOverview,
		a.mountAccount,
		a.startSampleTraffic,
		a.serve,
	} {
		if err := step(ctx); err != nil {
			a.Stop()
			return nil, err
		}
	}
	return a, nil
}
