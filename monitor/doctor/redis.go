package doctor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/monitor/watch"
)

const (
	loadUsers  = "Load the users that `shelflife acl` prints for the same prefixes, on every node."
	useCluster = "Add ?cluster=true to --redis and --watch-redis."
)

func (c *checker) checkRedis(ctx context.Context) {
	c.subject = "Redis"
	if c.Service == nil {
		c.pass("Embedded, for one instance only. Give --redis to check a Redis server.")
		return
	}
	c.subject += " at " + redisconn.Describe(c.Service)
	switch err := c.checkService(ctx); {
	case errors.Is(err, redisconn.ErrNotProxied):
		c.checkProxy()
		return
	case err != nil:
		return
	}
	primaries, err := watch.Primaries(ctx, c.Watcher)
	if err != nil {
		c.fail("The watcher cannot find the primaries: "+err.Error(), "Check --watch-redis. "+loadUsers)
		return
	}
	switch {
	case c.Watch:
		c.checkWatcher(ctx)
	case len(c.WatchPrefixes) > 0:
		c.fail("Watching is off, so --watch-prefix cannot work.", "Leave out one of --no-watch and --watch-prefix.")
	default:
		c.warn("Watching is off: nobody will hear of a delete or a flush.", "Leave out --no-watch, if the provider allows PSUBSCRIBE.")
	}
	for _, primary := range primaries {
		for _, replica := range c.checkNode(ctx, "Primary", primary.Addr) {
			c.checkNode(ctx, "Replica", replica)
		}
	}
}

// checkService returns an error if no node can be checked at this address.
func (c *checker) checkService(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	client := redisconn.New(c.Service)
	defer client.Close()

	switch err := client.Ping(ctx).Err(); {
	case redis.IsAuthError(err), redis.IsPermissionError(err):
		c.fail("The service's account is refused: "+err.Error(), "Check the user and password in --redis. "+loadUsers)
		return nil
	case err != nil:
		c.fail("Cannot connect: "+err.Error(), "Check the address in --redis, rediss:// for TLS, and the firewall.")
		return err
	}

	err := tryCache(ctx, client, c.Prefix)
	if _, moved := redis.IsMovedError(err); moved {
		c.fail("The service cannot fill the cache: this is one node of a cluster.", useCluster)
	} else if err != nil {
		c.fail("The service cannot fill the cache: "+err.Error(), "Point --redis at a primary with free memory. "+loadUsers)
	} else {
		c.pass("The service can read and fill the cache.")
	}

	err = client.Scan(ctx, 0, watch.Pattern(c.Prefix), 1).Err()
	if err != nil {
		c.warn("The service cannot list entries, so the drift audit and the cache page do not work: "+err.Error(),
			"Allow SCAN, or else give serve --drift-sample 0.")
	}
	if errors.Is(err, redisconn.ErrNotProxied) {
		return err
	}
	return nil
}

// checkProxy is for a proxy that passes on only the commands that name a key.
func (c *checker) checkProxy() {
	const fix = "Run `shelflife watch` and `shelflife doctor` on each shard."
	if c.Watch {
		c.fail("This is a proxy that passes on no events, so the watcher cannot work.", "Give --no-watch. "+fix)
	} else {
		c.warn("This is a proxy, so the shards cannot be checked or watched from here.", fix)
	}
}

// checkWatcher runs a watcher until it has proved that it sees each primary, or
// has said why not. The flags alone prove nothing: some providers fake them.
func (c *checker) checkWatcher(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	watcher := watch.NewWithPrefixes(watch.Config{Redis: c.Watcher, Prefix: c.Prefix}, c.WatchPrefixes...)
	var running sync.WaitGroup
	running.Go(func() { watcher.Run(ctx, func(watch.Finding) {}) })
	defer running.Wait()
	defer cancel()

	var nodes []watch.NodeStatus
	undecided := func(n watch.NodeStatus) bool { return n.Blind == nil && n.ProvedAt.IsZero() }
	for ctx.Err() == nil && (len(nodes) == 0 || slices.ContainsFunc(nodes, undecided)) {
		nodes = watcher.Status()
		time.Sleep(20 * time.Millisecond)
	}
	for _, prefix := range c.WatchPrefixes {
		c.checkListing(ctx, watcher, prefix)
	}
	for _, node := range nodes {
		switch {
		case undecided(node):
			c.fail("A live probe of "+node.Node+" got no answer.", "Check the network between this host and the node.")
		case node.Blind == nil:
			c.pass("A live probe of " + node.Node + " was announced to the watcher.")
		default:
			c.fail("The watcher is blind on "+node.Node+": "+node.Blind.Detail, fixFor(*node.Blind))
		}
	}
}

// checkListing does what the cache page does with another team's keys.
func (c *checker) checkListing(ctx context.Context, watcher *watch.Watcher, prefix string) {
	switch keys, next, err := watcher.Keys(ctx, watch.KeyQuery{Prefix: prefix, Count: 100}); {
	case err != nil:
		c.fail("The watcher cannot list "+prefix+"*: "+err.Error(), loadUsers)
	case len(keys) == 0 && next == "":
		c.warn("No key begins with "+prefix+".", "Check the spelling of --watch-prefix, and the database number.")
	default:
		c.pass("The watcher can list " + prefix + "*.")
	}
}

func fixFor(blind watch.Finding) string {
	switch blind.Cause {
	case watch.NotificationsOff:
		return blind.Fix + "   (and in redis.conf, or the provider's console, to outlast a restart)"
	case watch.NotPrimary:
		return "Point --watch-redis at the primary, or at the sentinels."
	case watch.Refused:
		return "Give --watch-redis the watcher's account. " + loadUsers
	}
	return "Check the address in --watch-redis, and the network between this host and the node."
}
