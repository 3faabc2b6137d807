package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/monitor/watch"
)

// checkNode checks one Redis server, and returns the addresses of its replicas.
// Those need the same settings and users, and Redis copies neither to them.
func (c *checker) checkNode(ctx context.Context, role, addr string) (replicas []string) {
	c.subject = role + " " + addr
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	node, service := redisconn.New(atNode(c.Watcher, addr)).(*redis.Client), redisconn.New(atNode(c.Service, addr))
	defer node.Close()
	defer service.Close()

	if err := service.Ping(ctx).Err(); err != nil {
		c.fail("The service cannot connect: "+err.Error(), loadUsers+" Check that this host can reach the node.")
	}
	info := node.InfoMap(ctx)
	if err := info.Err(); err != nil {
		c.warn("The watcher's account cannot examine it: "+err.Error(), "Give --watch-redis the watcher's account. "+loadUsers)
		return nil
	}

	c.checkVersion(info)
	if info.Item("Cluster", "cluster_enabled") == "1" && !c.Service.IsClusterMode {
		c.warn("This is a cluster behind one address. The watcher may hear only one of its shards.", useCluster)
	}
	if c.Watch {
		c.checkFlags(ctx, node)
	}
	c.checkUsers(ctx, node)
	c.checkMemory(info)
	c.checkClock(func() (time.Time, error) { return node.Time(ctx).Result() })
	return replicasOf(info)
}

// atNode returns an account's options for one node alone.
func atNode(account *redis.UniversalOptions, addr string) *redis.UniversalOptions {
	options := *account
	options.Addrs, options.MasterName, options.IsClusterMode = []string{addr}, "", false
	return &options
}

func (c *checker) checkVersion(info *redis.InfoCmd) {
	product, version := "Redis", info.Item("Server", "redis_version")
	if valkey := info.Item("Server", "valkey_version"); valkey != "" {
		product, version = "Valkey", valkey
	}
	if atLeast(version, 7, 0) {
		c.pass(product + " " + version + ".")
	} else {
		c.fail(product+" "+version+" is too old.", "Upgrade to Redis 7 or later, or to Valkey.")
	}
}

// checkFlags adds to the live probe, which shows only that writes and deletes
// are announced, and only on primaries.
func (c *checker) checkFlags(ctx context.Context, node *redis.Client) {
	const setting = "notify-keyspace-events"
	settings, err := node.ConfigGet(ctx, setting).Result()
	switch flags := settings[setting]; {
	case err != nil:
		c.warn(setting+" cannot be read: "+err.Error(), "Check in the provider's console that it includes K and A.")
	case strings.Contains(flags, "K") && strings.Contains(flags, "A"):
		c.pass(fmt.Sprintf("%s is %q.", setting, flags))
	default:
		c.warn(fmt.Sprintf("%s is %q. Without both K and A, changes to entries go unannounced.", setting, flags),
			watch.NotificationsFix(node.Options(), flags))
	}
}

func (c *checker) checkMemory(info *redis.InfoCmd) {
	number := func(section, name string) int64 {
		n, _ := strconv.ParseInt(info.Item(section, name), 10, 64)
		return n
	}
	policy := cmp.Or(info.Item("Memory", "maxmemory_policy"), "unknown")
	limit, evicted := number("Memory", "maxmemory"), number("Stats", "evicted_keys")
	if limit == 0 {
		c.pass("No memory limit, so the eviction policy (" + policy + ") never applies.")
		return
	}

	used := 100 * number("Memory", "used_memory") / limit
	state := fmt.Sprintf("Memory is %d%% full, and the eviction policy is %s.", used, policy)
	switch {
	case policy != "noeviction":
		c.warn(fmt.Sprintf("%s When full, Redis drops entries early; keys dropped so far: %d.", state, evicted),
			"Keep maxmemory well above use. To refuse new entries instead: CONFIG SET maxmemory-policy noeviction")
	case used >= 80:
		c.warn(state+" When full, nothing new is cached.", "Raise maxmemory.")
	default:
		c.pass(state)
	}
}

// replicasOf reads lines such as "slave0:ip=10.0.0.8,port=6379,state=online".
func replicasOf(info *redis.InfoCmd) (addrs []string) {
	for i := 0; ; i++ {
		rest, ok := strings.CutPrefix(info.Item("Replication", "slave"+strconv.Itoa(i)), "ip=")
		if !ok {
			return addrs
		}
		host, rest, _ := strings.Cut(rest, ",port=")
		port, _, _ := strings.Cut(rest, ",")
		addrs = append(addrs, net.JoinHostPort(host, port))
	}
}
