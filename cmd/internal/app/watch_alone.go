package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/watch"
	"github.com/shelflife/shelflife/web"
)

// maxScrapers bounds connections to --metrics-addr.
const maxScrapers = 100

// WatchAloneConfig is the flags of `shelflife watch`.
type WatchAloneConfig struct {
	Redis     string        `required:"" placeholder:"URL" help:"Redis or Valkey, as for serve, with the watcher's account."`
	KeyPrefix []string      `sep:"none" default:"product:detail:" placeholder:"PREFIX" help:"What the name of every watched key begins with; may be repeated. Without it, product:detail:."`
	MinTTL    time.Duration `name:"min-ttl" default:"1s" help:"The shortest TTL that the keys' owner sets. A key that expires sooner is reported."`
	EnableNotificationsFlag
	Trace       time.Duration `placeholder:"DURATION" help:"Also name callers for certain, for this long from the start, 1m at most. It uses MONITOR, which slows a busy Redis severely."`
	MetricsAddr string        `placeholder:"HOST:PORT" help:"Serve /metrics, /healthz and /readyz here."`
	Notify      []string      `sep:"none" placeholder:"KIND=URL" help:"Send alerts there; may be repeated. KIND is webhook, alertmanager, slack, dingtalk, feishu, wecom or email. Options follow a #, as in slack=URL#min=critical&lang=zh."`
	Deployment  string        `placeholder:"NAME" help:"Names this watcher in every message. Without it, the key prefixes."`
}

// WatchAlone runs a watcher with no catalogue and no database until ctx ends,
// and writes each finding to out as a line of JSON.
func WatchAlone(ctx context.Context, config WatchAloneConfig, out io.Writer, log *slog.Logger) error {
	prefixes, err := readPrefixes("--key-prefix", config.KeyPrefix)
	if err = cmp.Or(err, config.validate()); err != nil {
		return err
	}
	options, err := redisconn.Parse(config.Redis)
	if err != nil {
		return fmt.Errorf("--redis: %w", err)
	}
	watcher := watch.NewWithPrefixes(watch.Config{
		Redis: options, Prefix: prefixes[0], MinTTL: config.MinTTL, EnableNotifications: config.EnableNotifications, Log: log,
	}, prefixes[1:]...)
	registry := prometheus.NewRegistry()
	counters := metrics.NewWatcher(registry, watcher)
	desk, err := config.newDesk(watcher.Prefixes(), registry, log)
	if err != nil {
		return err
	}

	life := newLifecycle(log)
	defer life.Stop()
	registry.MustRegister(life.loops)
	failed := make(chan error, 1)
	fail := func(err error) {
		select {
		case failed <- err:
		default: // the first failure is enough
		}
	}
	if config.MetricsAddr != "" {
		server, err := web.Listen(web.ServerConfig{Addr: config.MetricsAddr, Timeout: apiTimeout, MaxConns: maxScrapers, Log: log})
		if err != nil {
			return fmt.Errorf("--metrics-addr: %w", err)
		}
		life.onStop(server.Shutdown)
		go func() { fail(server.Serve(watcherMux(watcher, registry, log))) }()
	}

	report := func(finding watch.Finding) {
		counters.Count(finding)
		desk.Observe(finding)
		if err := json.NewEncoder(out).Encode(finding); err != nil {
			fail(fmt.Errorf("write a finding: %w", err))
		}
	}
	life.background(desk.Run)
	life.background(func(ctx context.Context) { watcher.Run(ctx, report) })
	if config.Trace > 0 {
		life.background(func(ctx context.Context) {
			if err := watcher.Trace(ctx, config.Trace, report); err != nil {
				fail(fmt.Errorf("--trace: %w", err))
			}
		})
	}
	log.Info("watching", "redis", redisconn.Describe(options), "prefix", strings.Join(prefixes, " "))

	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

func (c WatchAloneConfig) validate() error {
	switch {
	case len(c.KeyPrefix) == 0:
		return errors.New("--key-prefix cannot be empty")
	case c.MinTTL < 0:
		return errors.New("--min-ttl cannot be negative")
	case c.Trace < 0 || c.Trace > watch.MaxTrace:
		return fmt.Errorf("--trace must be between 0s and %s", watch.MaxTrace)
	}
	return nil
}

func (c WatchAloneConfig) newDesk(prefixes []string, registry *prometheus.Registry, log *slog.Logger) (*incident.Desk, error) {
	var channels []incident.Channel
	for i, spec := range c.Notify {
		channel, err := incident.ParseChannel(spec)
		if err != nil {
			return nil, fmt.Errorf("--notify number %d: %w", i+1, err)
		}
		channels = append(channels, channel)
	}
	translations, err := loadTranslations()
	if err != nil {
		return nil, err
	}
	counters := metrics.NewIncidents(registry)
	config := incident.Config{
		Deployment: cmp.Or(c.Deployment, strings.Join(prefixes, " ")), Translations: translations, Log: log,
		OnOpened: counters.Opened, OnDelivery: counters.Delivered,
	}
	if len(prefixes) == 1 {
		config.Prefix = prefixes[0] // among several, each is named in its headlines
	}
	desk := incident.NewMemoryDesk(channels, config)
	counters.Watch(desk)
	return desk, nil
}

// watcherMux is ready while the watcher sees every primary.
func watcherMux(watcher *watch.Watcher, registry *prometheus.Registry, log *slog.Logger) *web.Mux {
	mux := web.NewMux(web.MuxConfig{
		Log:     log,
		Observe: func(string, int, time.Duration) {},
		Ready: func(context.Context) error {
			blind := func(node watch.NodeStatus) bool { return node.Blind != nil }
			if watcher.ProvedAt().IsZero() || slices.ContainsFunc(watcher.Status(), blind) {
				return errors.New("the watcher is blind")
			}
			return nil
		},
	})
	web.MountMetrics(mux, promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	return mux
}
