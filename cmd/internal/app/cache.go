package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/origin"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/metrics"
	"github.com/shelflife/shelflife/monitor/outage"
	"github.com/shelflife/shelflife/web/api"
)

// CacheFlags are the read path's limits. Its lifetimes are live settings.
type CacheFlags struct {
	LocalCopyMB   int32         `name:"local-copy-mb" default:"32" help:"Memory for local copies of busy products. 0 switches them off."`
	LastingCopies bool          `default:"true" negatable:"" help:"Let a local copy outlast the local lag while the change log shows no change to its product."`
	BloomFilter   bool          `default:"true" negatable:"" help:"Refuse ids that cannot exist without asking Redis or the database."`
	RedisTimeout  time.Duration `default:"250ms" help:"How long a read waits for Redis before it asks the database."`
	Lease         time.Duration `default:"3s" help:"How long a fill has its key to itself. It is part of the promise: give every instance the same."`
	LeaseWait     time.Duration `default:"250ms" help:"How long a read waits for another instance's fill before it asks the database."`
	DBReads       int           `name:"db-reads" placeholder:"N" help:"How many queries the cache may run at once. By default a quarter of --db-conns."`
	DBQueueWait   time.Duration `name:"db-queue-wait" default:"250ms" help:"How long a read waits for its turn at the database before the answer is 503."`
	DBReadTimeout time.Duration `name:"db-read-timeout" default:"2s" help:"How long one of the cache's queries may take."`
	CORSOrigins   []api.Origin  `name:"cors-origins" placeholder:"ORIGIN" help:"Sites whose pages may call the customers' API, such as https://shop.example.com, or *."`
}

func (f CacheFlags) limits(dbConns int) cachesvc.Limits {
	return cachesvc.Limits{
		LocalBytes:   int64(f.LocalCopyMB) << 20,
		RedisTimeout: f.RedisTimeout,
		Lease:        f.Lease,
		LeaseWait:    f.LeaseWait,
		Queries:      cmp.Or(f.DBReads, dbConns/4),
		QueueWait:    f.DBQueueWait,
		QueryTimeout: f.DBReadTimeout,
	}
}

// blameFlag words a refused setting by the flag that set it.
func blameFlag(err error) error {
	flags := map[string]string{
		"Prefix": "key-prefix", "LocalBytes": "local-copy-mb", "RedisTimeout": "redis-timeout", "Lease": "lease",
		"LeaseWait": "lease-wait", "Queries": "db-reads", "QueueWait": "db-queue-wait", "QueryTimeout": "db-read-timeout",
	}
	if refused, ok := errors.AsType[*cachesvc.SettingError](err); ok && flags[refused.Setting] != "" {
		return fmt.Errorf("--%s %s", flags[refused.Setting], refused.Reason)
	}
	return err
}

// productCache is the read path, and the source from which it fills.
type productCache struct {
	*detail.Cache
	source  detail.Source
	origins *origin.Registry
}

func startCache(
	ctx context.Context, life *lifecycle, config Config, db *database.DB, redis cacheServer,
	settings *settings.Store, metrics *metrics.Metrics, outages *outage.Detector,
) (productCache, error) {
	if config.DBReads >= config.DBConns {
		return productCache{}, fmt.Errorf("--db-reads must be less than --db-conns (%d), to leave connections for edits", config.DBConns)
	}
	source, err := detail.NewSourceWithPriorPrices(ctx, db, priorPriceWindow(settings))
	if err != nil {
		return productCache{}, err
	}
	origins, err := origin.Open(ctx, db, func() time.Duration { return settings.Current().LongestTTL() })
	if err != nil {
		return productCache{}, err
	}
	source.Origins = origins
	source.Changes = changelog.New(db, life.log).Follow
	if !config.BloomFilter {
		source.Index = nil
	}
	cache, err := cachesvc.New(catchingUp(source, settings), cachesvc.Options{
		Redis:       redis.client,
		Unsharded:   redis.embedded != nil,
		Prefix:      config.KeyPrefix,
		Lifetimes:   func() cachesvc.Lifetimes { return detail.Lifetimes(settings.Lifetimes()) },
		ShortCopies: !config.LastingCopies,
		Limits:      config.limits(config.DBConns),
		Observer:    refusalObserver{metrics, outages},
		Logger:      life.log,
		BaseContext: life.baseContext,
	})
	if err != nil {
		return productCache{}, blameFlag(err)
	}
	life.onStop(func(context.Context) { cache.Close() })
	metrics.WatchCache(cache.Status)
	return productCache{Cache: cache, source: source, origins: origins}, nil
}

// catchingUp lets the first query that succeeds after an outage bring the settings
// up to date. The cache's breaker holds the other fills back until it returns.
func catchingUp(source detail.Source, settings *settings.Store) detail.Source {
	load := source.Load
	source.Load = func(ctx context.Context, ids []int64) (map[int64]detail.Row, error) {
		rows, err := load(ctx, ids)
		if err == nil {
			settings.CatchUp(ctx)
		}
		return rows, err
	}
	return source
}

// refusalObserver also tells the outage detector of each read that the database
// failed, so that sustained 503s or stale answers become an incident.
type refusalObserver struct {
	cachesvc.Observer
	detector *outage.Detector
}

func (o refusalObserver) Failed(err error) {
	o.Observer.Failed(err)
	o.detector.Refused(err)
}

func (o refusalObserver) Happened(event cachesvc.Event) {
	o.Observer.Happened(event)
	if event == cachesvc.EventStale {
		o.detector.AnsweredStale()
	}
}
