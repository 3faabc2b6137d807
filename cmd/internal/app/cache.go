package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/sampletraffic"
	"github.com/shelflife/shelflife/web/api"
)

// CacheFlags are the read path's limits. Its lifetimes are live settings.
type CacheFlags struct {
	LocalCopyMB   int32         `name:"local-copy-mb" default:"32" help:"Memory for local copies of busy products. 0 switches them off."`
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

type cachePart struct {
	source detail.Source
	cache  *detail.Cache
}

func (a *App) startCache(ctx context.Context) (err error) {
	if a.config.DBReads >= a.config.DBConns {
		return fmt.Errorf("--db-reads must be less than --db-conns (%d), to leave connections for edits", a.config.DBConns)
	}
	if a.source, err = detail.NewSource(ctx, a.db); err != nil {
		return err
	}
	if !a.config.BloomFilter {
		a.source.Index = nil
	}
	a.cache, err = cachesvc.New(a.source, cachesvc.Options{
		Redis:     a.redis,
		Prefix:    a.config.KeyPrefix,
		Lifetimes: func() cachesvc.Lifetimes { return detail.Lifetimes(a.settings.Lifetimes()) },
		Limits:    a.config.limits(a.config.DBConns),
		Observer:  a.noticingOutages(a.metrics),
		Logger:    a.log,
	})
	if err != nil {
		return blameFlag(err)
	}
	a.onStop(func(context.Context) { a.cache.Close() })
	a.metrics.WatchCache(a.cache.Status)

	api.Mount(a.apiMux, api.Config{Cache: a.cache, Now: a.db.Now, Origins: a.config.CORSOrigins})
	return nil
}

// startSampleTraffic comes after the last route, since a router cannot be read
// while it is added to.
func (a *App) startSampleTraffic(context.Context) error {
	if a.config.Demo {
		a.background(func(ctx context.Context) { sampletraffic.Run(ctx, a.apiMux) })
	}
	return nil
}

// Cache returns the instance's cache.
func (a *App) Cache() *detail.Cache { return a.cache }
