// Package peer puts other Go caching libraries in Shelflife's place.
//
// Each is set up as its documentation shows. Where that leaves a choice, the
// faster one is taken: every peer stores the finished answer, and a local tier
// has room for the whole catalogue and keeps its copies for the whole TTL.
package peer

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	rediscache "github.com/go-redis/cache/v9"
	"github.com/redis/go-redis/v9"
	"github.com/redis/rueidis"
	"github.com/redis/rueidis/rueidisaside"
	"github.com/viccon/sturdyc"
	"github.com/zeromicro/go-zero/core/logx"
	zerocache "github.com/zeromicro/go-zero/core/stores/cache"
	zeroredis "github.com/zeromicro/go-zero/core/stores/redis"
	"github.com/zeromicro/go-zero/core/syncx"

	"github.com/shelflife/shelflife/cmd/lab/strategy"
)

// go-zero logs its statistics from any program that imports it.
func init() { logx.Disable() }

// Peer returns a product's JSON.
type Peer func(ctx context.Context, id int64) ([]byte, error)

// Config is what every peer is given.
type Config struct {
	Shop      *strategy.Shop
	RedisAddr string
	TTL       time.Duration
	Products  int
}

// New starts the peer of the given name.
func New(ctx context.Context, name string, config Config) (Peer, error) {
	switch name {
	case "constant":
		body, err := config.load(ctx, 1)
		return func(context.Context, int64) ([]byte, error) { return body, nil }, err
	case "go-zero":
		return config.goZero()
	case "go-redis-cache":
		return config.goRedisCache(rediscache.NewTinyLFU(2*config.Products, config.TTL)), nil
	case "go-redis-cache-small": // the example in its README
		return config.goRedisCache(rediscache.NewTinyLFU(1000, time.Minute)), nil
	case "rueidisaside":
		return config.rueidisAside()
	case "sturdyc":
		return config.sturdyc(), nil
	}
	return nil, fmt.Errorf("no peer is named %q", name)
}

func (c Config) load(ctx context.Context, id int64) ([]byte, error) {
	entry, err := c.Shop.Load(ctx, id)
	return entry.Body, err
}

// goZero is the cache that go-zero's generated models use. It stores JSON, so a
// raw message spares it a struct.
func (c Config) goZero() (Peer, error) {
	// Redis before 7.2 refuses the identity, which would open go-zero's breaker.
	client, err := zeroredis.NewRedis(zeroredis.RedisConf{Host: c.RedisAddr, Type: zeroredis.NodeType, NonBlock: true, DisableIdentity: true})
	if err != nil {
		return nil, err
	}
	cache := zerocache.NewNode(client, syncx.NewSingleFlight(), zerocache.NewStat("lab"), strategy.ErrNotFound, zerocache.WithExpiry(c.TTL))
	return func(ctx context.Context, id int64) ([]byte, error) {
		var body json.RawMessage
		err := cache.TakeCtx(ctx, &body, strategy.Key(id), func(any) (err error) {
			body, err = c.load(ctx, id)
			return err
		})
		return body, err
	}, nil
}

// goRedisCache stores bytes, which it neither encodes nor compresses.
func (c Config) goRedisCache(local rediscache.LocalCache) Peer {
	cache := rediscache.New(&rediscache.Options{Redis: redis.NewClient(&redis.Options{Addr: c.RedisAddr}), LocalCache: local})
	return func(ctx context.Context, id int64) (body []byte, err error) {
		err = cache.Once(&rediscache.Item{
			Ctx: ctx, Key: strategy.Key(id), Value: &body, TTL: c.TTL,
			Do: func(*rediscache.Item) (any, error) { return c.load(ctx, id) },
		})
		return body, err
	}
}

// rueidisAside keeps its default of 128 MB for copies, which Redis invalidates.
func (c Config) rueidisAside() (Peer, error) {
	client, err := rueidisaside.NewClient(rueidisaside.ClientOption{ClientOption: rueidis.ClientOption{InitAddress: []string{c.RedisAddr}}})
	return func(ctx context.Context, id int64) ([]byte, error) {
		body, err := client.Get(ctx, c.TTL, strategy.Key(id), func(ctx context.Context, _ string) (string, error) {
			body, err := c.load(ctx, id)
			return rueidis.BinaryString(body), err
		})
		return []byte(body), err
	}, err
}

// sturdyc runs in memory alone, which is its default and its fastest form.
func (c Config) sturdyc() Peer {
	const shards, evictPercent = 10, 10
	cache := sturdyc.New[[]byte](2*c.Products, shards, c.TTL, evictPercent)
	return func(ctx context.Context, id int64) ([]byte, error) {
		return cache.GetOrFetch(ctx, strategy.Key(id), func(ctx context.Context) ([]byte, error) { return c.load(ctx, id) })
	}
}
