// Package embedredis runs a Redis-protocol server inside the process, for one
// machine and for trying the product. It is miniredis with what the cache and
// the watcher need added: TTLs that run down, and keyspace events.
//
// It has no accounts, ACL log, MONITOR, eviction or persistence, and only
// database 0.
package embedredis

import (
	"context"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/redisconn"
)

// Tick is how often TTLs run down. A key can outlive its TTL, and what PTTL
// said of it, by this much.
const Tick = 100 * time.Millisecond

// Server is a running embedded server.
type Server struct {
	redis *miniredis.Miniredis
	addr  string
	rogue redis.UniversalClient

	stopClock context.CancelFunc
	clock     sync.WaitGroup
}

// Start listens on addr, which must be on loopback since anyone who connects
// may change prices. Port 0 picks a free port.
func Start(addr string) (*Server, error) {
	local, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("embedded Redis: %w", err)
	}
	if !local.IP.IsLoopback() {
		return nil, fmt.Errorf("embedded Redis has no password, so it listens only on loopback, not on %s", addr)
	}

	s := &Server{redis: miniredis.NewMiniRedis()}
	if err := s.redis.StartAddr(local.String()); err != nil {
		return nil, fmt.Errorf("embedded Redis: %w", err)
	}
	s.addr = s.redis.Addr()
	s.redis.Server().SetPreHook(newHook(s.redis.Server()).intercept)

	options, err := redisconn.Parse(s.URL())
	if err != nil {
		s.redis.Close()
		return nil, err
	}
	options.ClientName = rogueName
	s.rogue = redis.NewUniversalClient(options)

	var ctx context.Context
	ctx, s.stopClock = context.WithCancel(context.Background())
	s.clock.Go(func() { s.runClock(ctx) })
	return s, nil
}

// runClock stands in for miniredis's own clock, which sorts every key on every
// access.
func (s *Server) runClock(ctx context.Context) {
	last := time.Now()
	loop.Loop{Name: "embedded_redis_clock", Every: Tick, Timeout: Tick}.Run(ctx, func(context.Context) error {
		now := time.Now()
		s.redis.FastForward(now.Sub(last))
		last = now
		return nil
	})
}

// Addr returns the host:port that the server listens on.
func (s *Server) Addr() string { return s.addr }

// URL returns the server's address as a Redis URL.
func (s *Server) URL() string { return "redis://" + s.addr }

// Close stops the server, and drops its keys.
func (s *Server) Close() {
	s.stopClock()
	s.clock.Wait()
	_ = s.rogue.Close()
	s.redis.Close()
}
