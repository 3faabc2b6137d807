package app

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/embedredis"
	"github.com/shelflife/shelflife/internal/redisconn"
)

// RedisFlags say where the cache is.
type RedisFlags struct {
	Redis             string `placeholder:"URL" help:"Redis or Valkey, as redis://user:password@host:6379/0. Use rediss:// for TLS; add ?master_name=NAME for Sentinel, or ?cluster=true. Without it, an embedded server."`
	EmbeddedRedisAddr string `default:"127.0.0.1:6380" help:"Where the embedded server listens. Loopback only."`
	KeyPrefixFlag
}

// KeyPrefixFlag names the cache's keys.
type KeyPrefixFlag struct {
	KeyPrefix string `default:"product:detail:" help:"What the name of every cache entry begins with."`
}

type redisPart struct {
	redis    redis.UniversalClient
	redisURL string
	// embeddedRedis is nil when --redis is given.
	embeddedRedis *embedredis.Server
}

func (a *App) openRedis(ctx context.Context) (err error) {
	if a.redisURL = a.config.Redis; a.redisURL == "" {
		if a.embeddedRedis, err = embedredis.Start(a.config.EmbeddedRedisAddr); err != nil {
			return fmt.Errorf("--embedded-redis-addr: %w", err)
		}
		a.onStop(func(context.Context) { a.embeddedRedis.Close() })
		a.redisURL = a.embeddedRedis.URL()
	}
	if a.redis, err = redisconn.Open(a.redisURL); err != nil {
		return fmt.Errorf("--redis: %w", err)
	}
	a.onStop(func(context.Context) { _ = a.redis.Close() })

	// An outage must not keep an instance from starting, since the database can
	// answer. A wrong password will not pass by itself.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := a.redis.Ping(ctx).Err(); redis.IsAuthError(err) || redis.IsPermissionError(err) {
		return fmt.Errorf("--redis: the account is refused: %w", err)
	} else if err != nil {
		a.log.Warn("Redis does not answer; reads go to the database until it does", "error", err)
	}
	return nil
}
