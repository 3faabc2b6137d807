package app

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
)

// LinkFlag names the link file, for serve and doctor.
type LinkFlag struct {
	Link string `placeholder:"FILE" help:"Keep the catalogue in step with the shop's own tables, as this file says."`
}

type linkDeps struct {
	db       *database.DB
	leases   *joblease.Leases
	registry *prometheus.Registry
	catalog  catalogStores
	alerts   alerting
}

// shopLink is the link as every instance knows it, with or without the file.
type shopLink struct {
	store  *link.Store
	status *atomic.Pointer[link.Status]
}

func startLink(ctx context.Context, life *lifecycle, config Config, deps linkDeps) (shopLink, error) {
	s := shopLink{store: link.NewStore(deps.db, deps.catalog.batches, deps.catalog.changes), status: new(atomic.Pointer[link.Status])}
	if config.Link != "" {
		if config.Demo {
			return s, errors.New("--demo adds sample products, so it cannot be used with --link")
		}
		l, err := link.Open(config.Link)
		if err != nil {
			return s, err
		}
		life.onStop(func(context.Context) { _ = l.Close() })
		if err := l.Vet(ctx, s.store, life.log); err != nil {
			return s, err
		}
		life.onOneInstance(deps.leases, link.Job, func(ctx context.Context) { l.Run(ctx, s.store, life.log) })
	}

	if err := s.refresh(ctx); err != nil {
		return s, err
	}
	life.repeat(loop.Loop{Name: "link_status", Every: time.Second, Timeout: 10 * time.Second}, s.refresh)
	metrics.WatchLink(deps.registry, s.status.Load)
	for scope, check := range map[string]func(link.Status) error{
		incident.ScopeLink: link.Status.Failing, incident.ScopeLinkBehind: link.Status.Behind, incident.ScopeLinkWaiting: link.Status.Waiting,
	} {
		life.background(func(ctx context.Context) {
			deps.alerts.outages.RunCheck(ctx, scope, func(context.Context) error { return check(*s.status.Load()) }, deps.alerts.desk)
		})
	}
	return s, nil
}

func (s shopLink) refresh(ctx context.Context) error {
	status, err := s.store.Status(ctx)
	if err == nil {
		s.status.Store(&status)
	}
	return err
}

// owned returns what the table owns, or nil if there is no link.
func (s shopLink) owned() *batch.Linked {
	if status := s.status.Load(); status.Linked {
		return &status.Owned
	}
	return nil
}

// Link returns the state of the link to the shop's own tables.
func (a *App) Link() *link.Store { return a.link.store }

// WithLinkStore is for commands: it opens the database, and calls use with the link's state.
func (f DatabaseFlags) WithLinkStore(ctx context.Context, log *slog.Logger, use func(*link.Store) error) error {
	db, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	saved, err := settings.Read(ctx, db)
	if err != nil {
		return err
	}
	batches := batch.NewStore(db, func() settings.Settings { return saved }, log)
	defer batches.Close(ctx)
	return use(link.NewStore(db, batches, changelog.New(db, log)))
}
