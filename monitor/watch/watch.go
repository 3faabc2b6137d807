// Package watch reports what happens to cache keys that should only ever be
// written by SETEX and removed by expiry. It follows every primary of a single
// Redis, a Sentinel group or a Cluster, names the caller where Redis allows,
// and says when it could not see. It stores nothing.
//
// Its one write is the SETEX of a canary key. A flush sends no event, so only
// the canary's absence shows it; and the canary's own events prove, four times
// a second, that events arrive at all.
package watch

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	probeInterval    = 250 * time.Millisecond
	topologyInterval = time.Second
	// patience is how long Redis may stay silent before it counts as lost.
	patience = 5 * time.Second
)

// Config says what to watch.
type Config struct {
	// Redis says where it is, and as whom to connect.
	Redis *redis.UniversalOptions
	// Prefix begins the name of every watched key.
	Prefix string
	// MinTTL is the shortest TTL that the keys' owner ever sets. A key that
	// expires sooner than that after it was written is reported.
	MinTTL time.Duration
	// EnableNotifications lets the watcher switch keyspace notifications on.
	// Without it, the watcher changes no setting.
	EnableNotifications bool
	// Log may be nil.
	Log *slog.Logger
}

// A Watcher watches one prefix.
type Watcher struct {
	config  Config
	tracing sync.Mutex

	mu     sync.Mutex
	sights []*sight
}

// New returns a Watcher. It connects when Run or Trace is called.
func New(config Config) *Watcher {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Watcher{config: config}
}

// Run watches until ctx ends, through any failure of Redis. It calls report for
// one finding at a time; a report that blocks for seconds makes the watcher
// fall behind, and in the end blind.
func (w *Watcher) Run(ctx context.Context, report func(Finding)) {
	report = serially(report)
	topology := newTopology(w.config.Redis)
	defer topology.close()
	var followers []*follower
	defer func() {
		for _, f := range followers {
			f.stop()
		}
		w.show(nil)
	}()

	// Until the first answer there is no primary to be blind to. Later failures
	// do not matter: each follower knows whether its node is still a primary.
	search := newSight(w.config.Redis.Addrs[0], report)
	w.show([]*sight{search})
	for {
		primaries, err := topology.primaries(ctx)
		switch {
		case ctx.Err() != nil:
		case err == nil:
			search.end()
			followers = w.follow(ctx, followers, primaries, report)
		case len(followers) == 0:
			search.fail(err)
		}
		if !pause(ctx, topologyInterval) {
			return
		}
	}
}

// follow returns a running follower for each primary, and stops the others.
func (w *Watcher) follow(ctx context.Context, before []*follower, primaries []Primary, report func(Finding)) []*follower {
	var kept, retired []*follower
	for _, f := range before {
		if slices.ContainsFunc(primaries, func(p Primary) bool { return p.Addr == f.addr }) {
			kept = append(kept, f)
		} else {
			f.stop()
			retired = append(retired, f)
		}
	}

	for _, primary := range primaries {
		if i := slices.IndexFunc(kept, func(f *follower) bool { return f.addr == primary.Addr }); i >= 0 {
			kept[i].slots.Store(&primary.slots)
			continue
		}
		sight := newSight(primary.Addr, report)
		if i := slices.IndexFunc(retired, primary.succeeds); i >= 0 {
			sight = retired[i].sight
			sight.failOver(primary.Addr)
			retired = slices.Delete(retired, i, i+1)
		}
		kept = append(kept, startFollower(ctx, &w.config, primary, sight, report))
	}
	for _, f := range retired { // resharding has emptied them
		f.sight.end()
	}

	sights := make([]*sight, len(kept))
	for i, f := range kept {
		sights[i] = f.sight
	}
	w.show(sights)
	return kept
}

func (w *Watcher) show(sights []*sight) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sights = sights
}

// NodeStatus is how well the watcher sees one primary.
type NodeStatus struct {
	Node string
	// ProvedAt is when events were last proved to arrive; zero if never.
	ProvedAt time.Time
	// Blind is the blind period in progress, or nil.
	Blind *Finding
}

// Status returns the state of each primary, in order of address. It is empty
// unless Run is running.
func (w *Watcher) Status() []NodeStatus {
	w.mu.Lock()
	defer w.mu.Unlock()
	nodes := make([]NodeStatus, len(w.sights))
	for i, s := range w.sights {
		nodes[i] = s.status()
	}
	slices.SortFunc(nodes, func(a, b NodeStatus) int { return strings.Compare(a.Node, b.Node) })
	return nodes
}

// ProvedAt returns the last time at which the watcher is sure to have seen
// every primary, or zero.
func (w *Watcher) ProvedAt() time.Time {
	nodes := w.Status()
	if len(nodes) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(nodes, func(a, b NodeStatus) int { return a.ProvedAt.Compare(b.ProvedAt) }).ProvedAt
}

func serially(report func(Finding)) func(Finding) {
	var mu sync.Mutex
	return func(f Finding) {
		mu.Lock()
		defer mu.Unlock()
		report(f)
	}
}

// pause waits, and reports whether ctx is still alive.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
