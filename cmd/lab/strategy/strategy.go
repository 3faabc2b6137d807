// Package strategy holds the ways to cache that Shelflife is compared with.
//
// Each is written as a careful team would write it, so that an experiment shows
// the strategy and not a poor implementation. Entries are the finished answer;
// the Redis client pipelines; TTLs have Shelflife's jitter; and a write to Redis
// that fails after a commit is tried again. All read the database with
// Shelflife's own query.
package strategy

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/rueidis"

	"github.com/shelflife/shelflife/catalog"
)

// Strategy is one way to keep a cache beside the database.
type Strategy interface {
	// Get returns a product's JSON, and whether it had to wait for the database.
	Get(ctx context.Context, id int64) (body []byte, missed bool, err error)
	// Edit reprices products, all or none.
	Edit(ctx context.Context, prices Prices) error
}

// Prices are new prices, by product id.
type Prices map[int64]catalog.Amount

// Config is what every strategy is given.
type Config struct {
	Shop        *Shop
	RedisAddr   string
	TTL, Jitter time.Duration
	// Leader is true on one instance of a deployment, which does the background
	// work that must not be done twice.
	Leader bool
}

// New starts the strategy of the given name. It works until ctx ends.
func New(ctx context.Context, name string, config Config) (Strategy, error) {
	if name == "no-cache" {
		return noCache{config.Shop}, nil
	}
	client, err := rueidis.NewClient(rueidis.ClientOption{InitAddress: []string{config.RedisAddr}, DisableCache: true})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, client.Close)
	c := newCache(ctx, client, config)

	switch name {
	case "expiry":
		return expiry{c}, nil
	case "version-marks":
		return versionMarks{c}, nil
	case "delete":
		return unlockedDelete{updateThenDelete{c}}, nil
	case "delete-locked":
		return updateThenDelete{c}, nil
	case "delete-first":
		return deleteThenUpdate{c}, nil
	case "delete-twice":
		return doubleDelete{c}, nil
	case "delete-binlog":
		return newBinlogDelete(ctx, c, config.Leader)
	case "overwrite":
		return overwrite{c}, nil
	case "write-through":
		return writeThrough{c}, nil
	case "write-behind":
		return newWriteBehind(ctx, c, config.Leader), nil
	}
	return nil, fmt.Errorf("no strategy is named %q", name)
}

// noCache asks the database every time.
type noCache struct{ shop *Shop }

func (s noCache) Get(ctx context.Context, id int64) ([]byte, bool, error) {
	entry, err := s.shop.Load(ctx, id)
	return entry.Body, true, err
}

func (s noCache) Edit(ctx context.Context, prices Prices) error {
	return s.shop.Update(ctx, prices)
}

// expiry leaves entries to expire. It is Shelflife's strategy on the others'
// code, and so parts what the strategy brings from what the implementation does.
type expiry struct{ *cache }

func (s expiry) Edit(ctx context.Context, prices Prices) error {
	return s.shop.Update(ctx, prices)
}
