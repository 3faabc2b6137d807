package experiment

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/cmd/lab/rig"
	"github.com/shelflife/shelflife/cmd/lab/strategy"
	"github.com/shelflife/shelflife/internal/redisconn"
)

const (
	perQuery = 500
	// keyPrefix is the default of `shelflife serve`.
	keyPrefix = "product:detail:"
)

// A stock is an entry for each of some products, in one contender's format.
type stock []stocked

type stocked struct {
	id         int64
	key, value string
}

// aged is an entry partway through its life.
type aged struct {
	stocked
	left time.Duration
}

// stockFor makes the entries that a deployment on this plan would fill.
func (l Lab) stockFor(ctx context.Context, plan rig.Plan, ids []int64) (s stock, err error) {
	shop, err := strategy.OpenShop(ctx, plan.Catalogue.URL())
	if err != nil {
		return nil, err
	}
	defer shop.Close()
	if plan.IsShelflife() {
		return l.shelflifeStock(ctx, plan, shop.Source(), ids)
	}
	for group := range slices.Chunk(ids, perQuery) {
		entries, err := shop.LoadAll(ctx, group)
		if err != nil {
			return nil, err
		}
		for id, entry := range entries {
			s = append(s, stocked{id, strategy.Key(id), entry.Encode()})
		}
	}
	return s, nil
}

// shelflifeStock has the cache service fill a spare Redis, and reads that.
func (l Lab) shelflifeStock(ctx context.Context, plan rig.Plan, source detail.Source, ids []int64) (s stock, err error) {
	spare, err := l.Rig.Deploy(ctx, plan)
	if err != nil {
		return nil, err
	}
	defer spare.Stop()
	client, err := redisconn.Open("redis://" + spare.Redis.Options().Addr)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	source.Index = nil
	limits := cachesvc.DefaultLimits()
	limits.RedisTimeout = limits.QueryTimeout
	lifetimes := func() cachesvc.Lifetimes { return cachesvc.Lifetimes{TTL: plan.TTL} }
	cache, err := cachesvc.New(source, cachesvc.Options{Redis: client, Prefix: keyPrefix, Limits: limits, Lifetimes: lifetimes})
	if err != nil {
		return nil, err
	}
	defer cache.Close()

	for group := range slices.Chunk(ids, perQuery) {
		if err := cache.Refresh(ctx, group); err != nil {
			return nil, err
		}
		var keys []string
		for _, id := range group {
			keys = append(keys, cache.Key(id))
		}
		values, err := client.MGet(ctx, keys...).Result()
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			if value, stored := value.(string); stored {
				s = append(s, stocked{group[i], keys[i], value})
			}
		}
	}
	return s, nil
}

// steady returns what Redis would hold after hours of load, when each product
// is asked for perSecond(id) times a second. Waiting for that would take several
// TTLs for every turn, so each entry's history is played out instead: it is
// filled by the first request after it expires or, with refresh-ahead, after its
// last part begins.
func (s stock) steady(plan rig.Plan, perSecond func(id int64) float64) (entries []aged) {
	ttl := plan.TTL.Seconds()
	refillable := ttl
	if plan.IsShelflife() {
		refillable *= 1 - cachesvc.DefaultLifetimes().RefreshAhead
	}
	for _, entry := range s {
		gap := 1 / perSecond(entry.id)
		filled := -(refillable + gap) * (5 + rand.Float64()) // seconds from now
		for next := filled; next < 0; next = filled + refillable + gap*rand.ExpFloat64() {
			filled = next
		}
		if left := time.Duration((filled + ttl) * float64(time.Second)); left > time.Millisecond {
			entries = append(entries, aged{entry, left})
		}
	}
	return entries
}

func preload(ctx context.Context, d *rig.Deployment, entries []aged) error {
	for group := range slices.Chunk(entries, perQuery) {
		_, err := d.Redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for _, entry := range group {
				pipe.Set(ctx, entry.key, entry.value, entry.left)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
