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

// cacheServer is the Redis that holds the cache.
type cacheServer struct {
	client redis.UniversalClient
	url    string
	// embedded is nil when --redis is given.
	embedded *embedredis.Server
}

// ping fails unless every primary answers.
func (s cacheServer) ping(ctx context.Context) error {
	if cluster, ok := s.client.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
	}
	return s.client.Ping(ctx).Err()
}

func openRedis(ctx context.Context, life *lifecycle, flags RedisFlags) (server cacheServer, err error) {
	if server.url = flags.Redis; server.url == "" {
		if server.embedded, err = embedredis.Start(flags.EmbeddedRedisAddr); err != nil {
			return server, fmt.Errorf("--embedded-redis-addr: %w", err)
		}
		life.onStop(func(context.Context) { server.embedded.Close() })
		server.url = server.embedded.URL()
	}
	if server.client, err = redisconn.Open(server.url); err != nil {
		return server, fmt.Errorf("--redis: %w", err)
	}
	life.onStop(func(context.Context) { _ = server.client.Close() })

	// An outage must not keep an instance from starting, since the database can
	// answer. A wrong password will not pass by itself.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := server.client.Ping(ctx).Err(); redis.IsAuthError(err) || redis.IsPermissionError(err) {
		return server, fmt.Errorf("--redis: the account is refused: %w", err)
	} else if err != nil {
		life.log.Warn("Redis does not answer; reads go to the database until it does", "error", err)
	}
	return server, nil
}
