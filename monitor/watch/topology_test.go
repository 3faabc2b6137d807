package watch_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/watch"
)

func TestTheWatcherSpeaksTLS(t *testing.T) {
	t.Parallel()
	server := testserver.StartTLSRedis(t, users(t)...)
	watching(t, asWatcher(t, server.URL())).expectToSeeADelete(t, server.Client, prefix+"1")
}

// expectFailover checks that the watcher reports one blind period, and then
// sees on the new primary.
func expectFailover(t *testing.T, r *harness, old, promoted *testserver.Redis, key string) {
	t.Helper()
	testserver.Eventually(t, "the watcher to move", func() bool {
		return slices.ContainsFunc(r.Status(), func(n watch.NodeStatus) bool { return n.Node == promoted.Addr })
	})
	if period := r.awaitRecovery(t); period.Cause != watch.Failover || period.Node != old.Addr {
		t.Errorf("got %+v, want a failover of %s", period, old.Addr)
	}
	send(t, promoted.Client, "SETEX "+key+" 1 v")
	awaitExpiry(t, promoted.Client, key)
	r.expectOnly(t, watch.Blind)
	r.expectToSeeADelete(t, promoted.Client, key)
}

func TestTheWatcherFollowsSentinel(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(*testing.T, *testserver.Sentinel){
		"planned": func(t *testing.T, s *testserver.Sentinel) { s.Failover(t) },
		"crash":   func(_ *testing.T, s *testserver.Sentinel) { s.Primary.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			group := testserver.StartSentinel(t, users(t)...)
			r := watching(t, asWatcher(t, group.URL()))
			fail(t, group)
			expectFailover(t, r, group.Primary, group.Replica, prefix+"1")
			expectNothingRefused(t, group.Replica)
		})
	}
}

func TestTheWatcherFollowsAClusterFailover(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"planned", "crash"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const key = prefix + "1"
			cluster := testserver.StartCluster(t, users(t)...)
			old := cluster.Owner(t, key)
			replica := cluster.AddReplica(t, old)
			r := watching(t, asWatcher(t, cluster.URL()))

			// These expire on both sides of the failover; the demoted node calls it "del".
			for i := range 8 {
				send(t, old.Client, fmt.Sprintf("SET %s{%s}%d v PX %d", prefix, key, i, 1000+250*i))
			}
			if name == "crash" {
				old.Kill()
			} else {
				cluster.Failover(t, replica)
			}
			expectFailover(t, r, old, replica, key)
		})
	}
}

func TestEveryPrimaryOfAClusterIsWatched(t *testing.T) {
	t.Parallel()
	cluster := testserver.StartCluster(t, users(t)...)
	r := watching(t, asWatcher(t, cluster.URL()))

	for i := range 90 {
		send(t, cluster.Client, fmt.Sprintf("SETEX %s%d 100 v", prefix, i), fmt.Sprintf("DEL %s%d", prefix, i))
	}
	for _, node := range cluster.Nodes {
		send(t, node.Client, "FLUSHALL")
	}
	r.expectOnly(t, watch.Delete, watch.Flush)
	if deletes, flushes := r.count(watch.Delete), r.count(watch.Flush); deletes != 90 || flushes != 3 {
		t.Errorf("counted %d deletes and %d flushes, want 90 and 3", deletes, flushes)
	}
	expectNothingRefused(t, cluster.Nodes...)
}

func TestReshardingIsNoAlarmAndHidesNone(t *testing.T) {
	t.Parallel()
	const group = prefix + "{moving}"
	cluster := testserver.StartCluster(t, users(t)...)
	source := cluster.Owner(t, group)
	target := cluster.Nodes[(slices.Index(cluster.Nodes, source)+1)%3]
	r := watching(t, asWatcher(t, cluster.URL()))

	for i := range 20 {
		send(t, source.Client, fmt.Sprintf("SET %s%d v PX %d", group, i, 1000+10*i), fmt.Sprintf("SETEX %s:%d 1000 v", group, i))
	}
	cluster.MoveSlot(t, group, target, func() { r.expectOnly(t) })
	// The canary's own slot moves too.
	canary := source.Client.Keys(t.Context(), watch.CanaryPrefix+"*").Val()[0]
	cluster.MoveSlot(t, canary, target, func() { r.awaitProof(t) })
	r.expectOnly(t)

	cluster.MoveSlot(t, group, source, func() {
		send(t, cluster.Client, "DEL "+group+":7")
		r.await(t, "a delete in a slot that is moving", func(f watch.Finding) bool { return slices.Contains(f.Keys, group+":7") })
	})
	dump := source.Client.Dump(t.Context(), group+":8").Val()
	testserver.Must(t, source.Client.RestoreReplace(t.Context(), group+":8", time.Hour, dump).Err())
	r.awaitKind(t, watch.Tamper)
	expectNothingRefused(t, cluster.Nodes...)

	expectAtomicMigrationToBeQuiet(t, r, group, source, target)
}

// Redis 8 and Valkey 9 can also move a slot in one step. Redis 7 cannot.
func expectAtomicMigrationToBeQuiet(t *testing.T, r *harness, group string, source, target *testserver.Redis) {
	t.Helper()
	slot := source.Client.ClusterKeySlot(t.Context(), group).Val()
	before := len(r.settled(t))
	var keys []string
	for i := range 100 {
		keys = append(keys, fmt.Sprint(group, "brief", i))
		send(t, source.Client, fmt.Sprintf("SET %s v PX %d", keys[i], 1000+20*i))
	}
	switch {
	case knows(t, source, "cluster|migration"):
		send(t, target.Client, fmt.Sprintf("CLUSTER MIGRATION IMPORT %d %d", slot, slot))
	case knows(t, source, "cluster|migrateslots"):
		send(t, source.Client, fmt.Sprintf("CLUSTER MIGRATESLOTS SLOTSRANGE %d %d NODE %s", slot, slot, target.Client.ClusterMyID(t.Context()).Val()))
	default:
		return
	}
	awaitExpiry(t, target.Client, keys...)
	if after := r.settled(t); len(after) != before {
		t.Errorf("false alarms: %+v", after[before:])
	}
}
