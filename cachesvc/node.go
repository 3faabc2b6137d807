package cachesvc

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A node is one primary of a cluster, or else the whole of Redis. Each has its own
// breaker, so that one which fails sends only its own keys to the database.
type node struct {
	breaker *breaker
}

// withoutIO is a context that has ended. Given it, a cluster's client answers from
// the map of slots that it holds, and fails if it holds none.
var withoutIO = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// nodeOf says where a key is thought to be, and never waits. It only groups keys:
// the client still routes each command, and follows a slot that has moved.
func (s *store) nodeOf(key string) *node {
	if cluster, ok := s.client.(*redis.ClusterClient); ok {
		if primary, err := cluster.MasterForKey(withoutIO, key); err == nil {
			return s.nodeAt(primary.Options().Addr)
		}
	}
	return s.whole
}

func (s *store) nodeAt(addr string) *node {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.nodes[addr] == nil {
		s.nodes[addr] = s.newNode(addr)
	}
	return s.nodes[addr]
}

func (s *store) newNode(addr string) *node {
	return &node{breaker: newBreaker(strings.TrimSpace("redis "+addr), 3, s.log)}
}

// down reports whether reads go round any node. One that has left the cluster does not count.
func (s *store) down() bool {
	cluster, ok := s.client.(*redis.ClusterClient)
	if !ok {
		return tripped(s.whole.breaker)
	}
	current, err := primaries(withoutIO, cluster)
	if err != nil {
		return tripped(s.whole.breaker)
	}
	return slices.ContainsFunc(current, func(primary redis.Cmdable) bool {
		return tripped(s.nodeAt(primary.(*redis.Client).Options().Addr).breaker)
	})
}
