package testserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// StartNutcracker starts two Redis servers and the sharding proxy in front of
// them, and returns the proxy's URL.
func StartNutcracker(t testing.TB) (url string, shards []*Redis) {
	t.Helper()
	addr, shards := FreeAddr(t), []*Redis{StartRedis(t), StartRedis(t)}
	config := fmt.Sprintf("cache:\n  listen: %s\n  redis: true\n  hash: murmur\n  distribution: modula\n  servers:\n    - %s:1\n    - %s:1\n",
		addr, shards[0].Addr, shards[1].Addr)
	file := filepath.Join(t.TempDir(), "nutcracker.yml")
	Must(t, os.WriteFile(file, []byte(config), 0o600))
	command := exec.Command(Program(t, "", "nutcracker"), "--conf-file", file, "--stats-addr", "127.0.0.1", "--stats-port", Port(FreeAddr(t)))
	StartProcess(t, command).WaitForListener(t, addr)
	return "redis://" + addr, shards
}

// StartOneNodeCluster starts a node that serves every slot. Like a managed
// cluster behind one endpoint, it redirects nothing, and refuses a command
// whose keys lie in different slots.
func StartOneNodeCluster(t testing.TB, config ...string) *Redis {
	t.Helper()
	node := (&Cluster{config: config}).addNode(t)
	Must(t, node.Client.Do(t.Context(), "CLUSTER", "ADDSLOTSRANGE", 0, clusterSlots-1).Err())
	node.WaitFor(t, func() bool { return strings.Contains(node.Client.ClusterInfo(t.Context()).Val(), "cluster_state:ok") })
	return node
}
