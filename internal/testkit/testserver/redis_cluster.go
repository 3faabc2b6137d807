package testserver

import (
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

const clusterSlots = 16384

// Cluster is a Redis Cluster that starts with three primaries.
type Cluster struct {
	// Nodes holds the primaries, then the replicas that the test has added.
	Nodes []*Redis
	// Client follows redirections, as the default user.
	Client redis.UniversalClient

	config []string
}

// StartCluster starts the cluster, with config for every node.
func StartCluster(t testing.TB, config ...string) *Cluster {
	t.Helper()
	const primaries = 3
	c := &Cluster{config: config}
	for i := range primaries {
		node := c.addNode(t)
		first, next := i*clusterSlots/primaries, (i+1)*clusterSlots/primaries
		Must(t, node.Client.Do(t.Context(), "CLUSTER", "ADDSLOTSRANGE", first, next-1).Err())
	}
	for _, node := range c.Nodes {
		node.WaitFor(t, func() bool {
			return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok") &&
				len(node.Client.ClusterSlots(t.Context()).Val()) == primaries
		})
	}
	c.Client = OpenRedis(t, c.URL())
	return c
}

func (c *Cluster) addNode(t testing.TB) *Redis {
	t.Helper()
	bus := Port(FreeAddr(t))
	node := StartRedis(t, append([]string{
		"cluster-enabled yes", "cluster-port " + bus, "cluster-node-timeout 3000",
		"cluster-require-full-coverage no", "cluster-replica-validity-factor 0",
	}, c.config...)...)
	// With an epoch each, the nodes have no collisions to resolve first.
	Must(t, node.Client.Do(t.Context(), "CLUSTER", "SET-CONFIG-EPOCH", len(c.Nodes)+1).Err())
	for _, other := range c.Nodes {
		Must(t, other.Client.Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", Port(node.Addr), bus).Err())
	}
	c.Nodes = append(c.Nodes, node)
	return node
}

// URL returns the cluster's URL, for the default user.
func (c *Cluster) URL() string {
	return c.Nodes[0].URL() + "?cluster=true&addr=" + c.Nodes[1].Addr + "&addr=" + c.Nodes[2].Addr
}

// AddReplica gives primary a replica, which takes over a few seconds after
// primary is killed.
func (c *Cluster) AddReplica(t testing.TB, primary *Redis) *Redis {
	t.Helper()
	replica := c.addNode(t)
	replica.WaitFor(t, func() bool {
		return replica.Client.ClusterReplicate(t.Context(), nodeID(t, primary)).Err() == nil
	})
	replica.awaitSync(t)
	// A replica stands for election only if it knows that its primary has slots,
	// and a primary votes only for a replica that it knows as one.
	replica.WaitFor(t, func() bool {
		return strings.Contains(replica.Client.ClusterInfo(t.Context()).Val(), "cluster_slots_assigned:16384")
	})
	known := "slave " + nodeID(t, primary)
	for _, node := range c.Nodes {
		node.WaitFor(t, func() bool { return strings.Contains(node.Client.ClusterNodes(t.Context()).Val(), known) })
	}
	return replica
}

// Failover swaps the roles of replica and its primary, and waits for it.
func (c *Cluster) Failover(t testing.TB, replica *Redis) {
	t.Helper()
	Must(t, replica.Client.ClusterFailover(t.Context()).Err())
	replica.WaitFor(t, func() bool { return replica.IsPrimary(t) })
}

// Owner returns the primary that serves key.
func (c *Cluster) Owner(t testing.TB, key string) *Redis {
	t.Helper()
	i := slices.IndexFunc(c.Nodes, func(node *Redis) bool { return node.Client.Exists(t.Context(), key).Err() == nil })
	if i < 0 {
		t.Fatalf("no node serves %s", key)
	}
	return c.Nodes[i]
}

// MoveSlot reshards key's slot to another primary, with MIGRATE as redis-cli
// does. It calls midway once the keys have moved and before the slot has.
func (c *Cluster) MoveSlot(t testing.TB, key string, to *Redis, midway func()) {
	t.Helper()
	ctx, from := t.Context(), c.Owner(t, key)
	slot := int(from.Client.ClusterKeySlot(ctx, key).Val())
	Must(t, to.Client.Do(ctx, "CLUSTER", "SETSLOT", slot, "IMPORTING", nodeID(t, from)).Err())
	Must(t, from.Client.Do(ctx, "CLUSTER", "SETSLOT", slot, "MIGRATING", nodeID(t, to)).Err())
	for _, key := range from.Client.ClusterGetKeysInSlot(ctx, slot, 1<<20).Val() {
		Must(t, from.Client.Do(ctx, "MIGRATE", "127.0.0.1", Port(to.Addr), key, 0, Patience.Milliseconds()).Err())
	}
	midway()
	for _, node := range []*Redis{to, from} {
		Must(t, node.Client.Do(ctx, "CLUSTER", "SETSLOT", slot, "NODE", nodeID(t, to)).Err())
	}
}

func nodeID(t testing.TB, node *Redis) string {
	t.Helper()
	id, err := node.Client.ClusterMyID(t.Context()).Result()
	Must(t, err)
	return id
}
