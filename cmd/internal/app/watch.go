package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/watch"
)

// shortestTTL is the least that SETEX takes. The TTL setting would be a closer
// bound, but another instance may already be using a newer one.
const shortestTTL = time.Second

// WatchFlags are the watcher's flags.
type WatchFlags struct {
	Watch      bool   `default:"true" negatable:"" help:"Watch for keys that leave early. Turn it off where a managed Redis allows no watching; the console then says so."`
	WatchRedis string `placeholder:"URL" help:"The same Redis as --redis, with the watcher's own account."`
	WatchPrefixFlag
	EnableNotificationsFlag
}

// EnableNotificationsFlag is the one permission to change a Redis setting.
type EnableNotificationsFlag struct {
	EnableNotifications bool `help:"Let the watcher switch Redis's keyspace notifications on, with CONFIG SET."`
}

// accounts reads the service's URL and the watcher's.
func (f WatchFlags) accounts(serviceURL string) (service, watcher *redis.UniversalOptions, err error) {
	if serviceURL == "" {
		return nil, nil, errors.New("--watch-redis needs --redis")
	}
	if service, err = redisconn.Parse(serviceURL); err != nil {
		return nil, nil, fmt.Errorf("--redis: %w", err)
	}
	if watcher, err = redisconn.Parse(cmp.Or(f.WatchRedis, serviceURL)); err != nil {
		return nil, nil, fmt.Errorf("--watch-redis: %w", err)
	}
	if watcher.DB != service.DB || watcher.MasterName != service.MasterName || watcher.IsClusterMode != service.IsClusterMode {
		return nil, nil, errors.New("--watch-redis must have the same database number, master_name and cluster as --redis")
	}
	return service, watcher, nil
}

// startWatcher runs on every instance, so that neither a dead instance nor a dead
// database leaves a gap. The desk counts what they all see once. With --no-watch
// it returns nil.
func startWatcher(
	life *lifecycle, config Config, redis cacheServer, registry *prometheus.Registry, desk *incident.Desk, publisher *publish.Publisher,
) (*watch.Watcher, error) {
	others, err := config.WatchedPrefixes()
	switch {
	case err != nil:
		return nil, err
	case !config.Watch && len(others) > 0:
		return nil, errors.New("--watch-prefix needs the watcher, which --no-watch switches off")
	case !config.Watch:
		return nil, nil
	}
	url := redis.url
	if config.WatchRedis != "" {
		url = config.Redis // not the embedded server's
	}
	_, options, err := config.accounts(url)
	if err != nil {
		return nil, err
	}

	watcher := watch.NewWithPrefixes(watch.Config{
		Redis: options, Prefix: config.KeyPrefix, MinTTL: shortestTTL, ProbeInterval: config.AlertTick / 4,
		EnableNotifications: config.EnableNotifications, Log: life.log,
	}, others...)
	counters := metrics.NewWatcher(registry, watcher)
	life.background(func(ctx context.Context) {
		watcher.Run(ctx, func(finding watch.Finding) {
			counters.Count(finding)
			logBlindness(life.log, finding)
			desk.Observe(finding)
			distrustAfter(finding, publisher)
		})
	})
	return watcher, nil
}

func logBlindness(log *slog.Logger, f watch.Finding) {
	switch {
	case f.Kind != watch.Blind:
	case f.Until.IsZero():
		log.Warn("the watcher is blind", "node", f.Node, "cause", f.Cause, "detail", f.Detail, "fix", f.Fix)
	default:
		log.Info("the watcher sees again", "node", f.Node, "after", f.Until.Sub(f.At).Round(time.Millisecond))
	}
}
