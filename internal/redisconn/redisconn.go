// Package redisconn turns one URL into a client for a single Redis server, a
// Sentinel group or a Cluster, with or without TLS:
//
//	redis://user:password@host:6379/0
//	redis://user:password@sentinel1:26379/0?master_name=shop&addr=sentinel2:26379
//	redis://user:password@node1:6379?cluster=true&addr=node2:6379
//	rediss://user:password@host:6379/0?ca_file=ca.pem
package redisconn

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// Open returns a client for the URL. It connects on first use, so a Redis that
// is down does not keep the caller from starting.
func Open(rawURL string) (redis.UniversalClient, error) {
	options, err := Parse(rawURL)
	if err != nil {
		return nil, err
	}
	return New(options), nil
}

// New is Open for options that Parse returned.
func New(parsed *redis.UniversalOptions) redis.UniversalClient {
	options := *parsed
	options.ClientName, options.OnConnect = "", setName(parsed.ClientName)
	if options.TLSConfig != nil {
		checkIdleTLS(&options)
	}
	switch {
	case options.IsClusterMode:
		cluster := options.Cluster()
		cluster.ClusterStateReloadInterval = slotMapTTL
		return redis.NewClusterClient(cluster)
	case options.MasterName != "":
		return redis.NewFailoverClient(options.Failover())
	}
	client := redis.NewClient(options.Simple())
	client.AddHook(&proxyHook{options: client.Options()})
	return client
}

// slotMapTTL is how long a cluster's map of slots is trusted. A primary that has
// gone silent sends no MOVED, and go-redis would stay with it for a minute.
const slotMapTTL = 2 * time.Second

// setName names a connection if the server allows it. Given a ClientName,
// go-redis would drop every connection to a server that blocks CLIENT.
func setName(name string) func(context.Context, *redis.Conn) error {
	return func(ctx context.Context, conn *redis.Conn) error {
		err := conn.ClientSetName(ctx, name).Err()
		if _, refused := errors.AsType[redis.Error](err); refused {
			return nil
		}
		return err
	}
}

// defaults replaces those of go-redis, which stall requests in an outage and
// send commands that a strict ACL refuses.
func defaults() *redis.UniversalOptions {
	return &redis.UniversalOptions{
		ClientName:            "shelflife",
		ContextTimeoutEnabled: true,
		DialTimeout:           2 * time.Second,
		ReadTimeout:           5 * time.Second,
		DialerRetries:         1, // counts attempts
		// The caller has the database to fall back on, and a script that is sent
		// twice would find its own lease taken. A cluster's client resends after a
		// broken connection all the same; that read then goes to the database.
		MaxRetries:               -1,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
}

// Describe says where the options lead, without any secret.
func Describe(options *redis.UniversalOptions) string {
	addrs := strings.Join(options.Addrs, ", ")
	switch {
	case options.MasterName != "":
		return fmt.Sprintf("%s (Sentinel at %s)", options.MasterName, addrs)
	case options.IsClusterMode:
		return addrs + " (Cluster)"
	}
	return addrs
}

// LogTo sends what go-redis logs, process-wide, to log at debug level. Left
// alone it prints a line on standard error for every failed dial.
func LogTo(log *slog.Logger) {
	redis.SetLogger(debugLog{log})
}

type debugLog struct{ log *slog.Logger }

func (l debugLog) Printf(ctx context.Context, format string, args ...any) {
	l.log.DebugContext(ctx, "go-redis", "message", fmt.Sprintf(format, args...))
}
