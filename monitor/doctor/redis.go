package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/monitor/watch"
)

const loadUsers = "Load the users that `shelflife acl` prints, on every node."

// trialFill does what a fill does, to the lease of a product that cannot exist.
const trialFill = `redis.call('GET', KEYS[1]) redis.call('PTTL', KEYS[1]) return redis.call('SETEX', KEYS[2], 1, 'free')`

func (e *exam) checkRedis(ctx context.Context) {
	e.subject = "Redis"
	if e.Service == nil {
		e.pass("Embedded, for one instance only. Give --redis to check a Redis server.")
		return
	}
	e.subject += " at " + redisconn.Describe(e.Service)
	if !e.checkService(ctx) {
		return
	}
	primaries, err := watch.Primaries(ctx, e.Watcher)
	if err != nil {
		e.fail("The watcher cannot find the primaries: "+err.Error(), "Check --watch-redis. "+loadUsers)
		return
	}
	if e.Watch {
		e.checkSight(ctx)
	} else {
		e.warn("Watching is off: nobody will hear of a delete or a flush.", "Leave out --no-watch, if the provider allows PSUBSCRIBE.")
	}
	for _, primary := range primaries {
		for _, replica := range e.checkNode(ctx, "Primary", primary.Addr) {
			e.checkNode(ctx, "Replica", replica)
		}
	}
}

// checkService reports whether Redis can be reached at all.
func (e *exam) checkService(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client := redis.NewUniversalClient(e.Service)
	defer client.Close()

	switch err := client.Ping(ctx).Err(); {
	case redis.IsAuthError(err), redis.IsPermissionError(err):
		e.fail("The service's account is refused: "+err.Error(), "Check the user and password in --redis. "+loadUsers)
		return true
	case err != nil:
		e.fail("Cannot connect: "+err.Error(), "Check the address in --redis, rediss:// for TLS, and the firewall.")
		return false
	}

	entry := e.Prefix + "doctor"
	err := client.Eval(ctx, trialFill, []string{entry, "lock:{" + entry + "}"}).Err()
	if err == nil {
		err = client.Scan(ctx, 0, watch.Pattern(e.Prefix), 1).Err()
	}
	if err != nil {
		e.fail("The service cannot fill the cache: "+err.Error(), "Point --redis at a primary with free memory. "+loadUsers)
	} else {
		e.pass("The service can read and fill the cache.")
	}
	return true
}

// checkSight runs a watcher until it has proved that it sees each primary, or
// has said why not. The flags alone prove nothing: some providers fake them.
func (e *exam) checkSight(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	watcher := watch.New(watch.Config{Redis: e.Watcher, Prefix: e.Prefix})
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
	for _, node := range nodes {
		switch {
		case undecided(node):
			e.fail("A live probe of "+node.Node+" got no answer.", "Check the network between this host and the node.")
		case node.Blind == nil:
			e.pass("A live probe of " + node.Node + " was announced to the watcher.")
		default:
			e.fail("The watcher is blind on "+node.Node+": "+node.Blind.Detail, cureFor(*node.Blind))
		}
	}
}

func cureFor(blind watch.Finding) string {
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
