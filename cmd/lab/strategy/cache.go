package strategy

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/redis/rueidis"
	"golang.org/x/sync/singleflight"
)

// retryPause is how long a write that Redis failed waits to be tried again.
const retryPause = 100 * time.Millisecond

// cache is what the strategies share: entries in Redis, filled under a lock.
type cache struct {
	shop        *Shop
	redis       rueidis.Client
	ttl, jitter time.Duration
	fills       singleflight.Group
	// life outlasts any request, for work that belongs to none.
	life context.Context
}

func newCache(life context.Context, client rueidis.Client, config Config) *cache {
	return &cache{shop: config.Shop, redis: client, ttl: config.TTL, jitter: config.Jitter, life: life}
}

// Key names a product's entry.
func Key(id int64) string { return "product:" + strconv.FormatInt(id, 10) }

// Encode returns the entry as Redis holds it.
func (e Entry) Encode() string { return strconv.FormatInt(e.Version, 10) + " " + string(e.Body) }

// decode gives version 0, which no product has, for a key that does not exist.
func decode(reply rueidis.RedisResult) (Entry, error) {
	stored, err := reply.AsBytes()
	if rueidis.IsRedisNil(err) {
		return Entry{}, nil
	}
	digits, body, _ := bytes.Cut(stored, []byte(" "))
	version, parseErr := strconv.ParseInt(string(digits), 10, 64)
	return Entry{version, body}, errors.Join(err, parseErr)
}

func (c *cache) read(ctx context.Context, id int64) (Entry, error) {
	return decode(c.redis.Do(ctx, c.redis.B().Get().Key(Key(id)).Build()))
}

// Get is cache-aside with a fill lock.
func (c *cache) Get(ctx context.Context, id int64) ([]byte, bool, error) {
	entry, err := c.read(ctx, id)
	if err != nil || entry.Version > 0 {
		return entry.Body, false, err
	}
	// An edit that overwrites may store a newer entry meanwhile, which must stay.
	entry, err = c.fillOnce(id, 1, c.add)
	return entry.Body, true, err
}

// fillOnce returns an entry of at least the given version. One caller in each
// process competes for the lock, and the holder alone asks the database.
func (c *cache) fillOnce(id, atLeast int64, store func(int64, Entry) rueidis.Completed) (Entry, error) {
	entry, err, _ := c.fills.Do(Key(id)+" "+strconv.FormatInt(atLeast, 10), func() (any, error) {
		unlock, err := c.lock(c.life, []int64{id})
		if err != nil { // Redis takes no writes
			return c.shop.Load(c.life, id)
		}
		defer unlock()
		if entry, err := c.read(c.life, id); err == nil && entry.Version >= atLeast {
			return entry, nil
		}
		return c.fill(c.life, id, store)
	})
	return entry.(Entry), err
}

func (c *cache) fill(ctx context.Context, id int64, store func(int64, Entry) rueidis.Completed) (Entry, error) {
	entry, err := c.shop.Load(ctx, id)
	if err == nil {
		c.redis.Do(ctx, store(id, entry)) // if this fails, the next read fills again
	}
	return entry, err
}

// set stores an entry over any other, and add only where there is none.
func (c *cache) set(id int64, e Entry) rueidis.Completed {
	return c.redis.B().Set().Key(Key(id)).Value(e.Encode()).Px(c.drawTTL()).Build()
}

func (c *cache) add(id int64, e Entry) rueidis.Completed {
	return c.redis.B().Set().Key(Key(id)).Value(e.Encode()).Nx().Px(c.drawTTL()).Build()
}

func (c *cache) drawTTL() time.Duration { return c.ttl - c.jitter + rand.N(2*c.jitter+1) }

func (c *cache) send(ctx context.Context, commands ...rueidis.Completed) error {
	for _, reply := range c.redis.DoMulti(ctx, commands...) {
		if err := reply.Error(); err != nil {
			return err
		}
	}
	return nil
}

// insist is the retry queue. It tries a write now, and if that fails, in the
// background until it works. The queue is in memory, and dies with the process.
func (c *cache) insist(write func(context.Context) error) {
	if err := write(c.life); err != nil && c.life.Err() == nil {
		slog.Debug("will try again", "error", err)
		time.AfterFunc(retryPause, func() { c.insist(write) })
	}
}

func keys(prefix string, ids []int64) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = prefix + Key(id)
	}
	return names
}
