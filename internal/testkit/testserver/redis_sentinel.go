package testserver

import (
	"testing"
)

const sentinelGroup = "shop"

// Sentinel is a primary and its replica under one sentinel. Killing Primary
// makes the sentinel promote Replica a few seconds later.
type Sentinel struct {
	// Primary and Replica are named for the roles they start in.
	Primary, Replica *Redis

	sentinel *Redis
}

// StartSentinel starts the group, with config for both data nodes.
func StartSentinel(t testing.TB, config ...string) *Sentinel {
	t.Helper()
	s := &Sentinel{Primary: StartRedis(t, config...)}
	s.Replica = s.Primary.StartReplica(t, config...)
	addr := FreeAddr(t)
	s.sentinel = startRedis(t, addr, "redis://"+addr, []string{
		"sentinel monitor " + sentinelGroup + " 127.0.0.1 " + Port(s.Primary.Addr) + " 1",
		"sentinel down-after-milliseconds " + sentinelGroup + " 2000",
		"sentinel failover-timeout " + sentinelGroup + " 5000",
	}, "--sentinel")
	s.sentinel.WaitFor(t, func() bool {
		replicas, _ := s.sentinel.Client.Do(t.Context(), "SENTINEL", "REPLICAS", sentinelGroup).Slice()
		return len(replicas) == 1 && replicas[0].(map[any]any)["master-link-status"] == "ok"
	})
	return s
}

// URL returns the group's URL, for the default user.
func (s *Sentinel) URL() string {
	return s.sentinel.URL() + "?master_name=" + sentinelGroup
}

// Failover promotes Replica while Primary is still up, and waits for it.
func (s *Sentinel) Failover(t testing.TB) {
	t.Helper()
	Eventually(t, "the sentinel to begin a failover", func() bool {
		return s.sentinel.Client.Do(t.Context(), "SENTINEL", "FAILOVER", sentinelGroup).Err() == nil
	})
	s.AwaitPromotion(t)
}

// AwaitPromotion waits until the sentinel sends clients to Replica.
func (s *Sentinel) AwaitPromotion(t testing.TB) {
	t.Helper()
	Eventually(t, "the replica to be promoted", func() bool {
		addr, err := s.sentinel.Client.Do(t.Context(), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", sentinelGroup).StringSlice()
		return err == nil && addr[1] == Port(s.Replica.Addr)
	})
}
