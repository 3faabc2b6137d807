// Package watch reports what happens to cache keys that should only ever be
// written by SETEX and removed by expiry. It follows every primary of a single
// Redis, a Sentinel group or a Cluster, names the caller where Redis allows,
// and says when it could not see. It stores nothing.
//
// Its only write is the SETEX of a canary key. A flush sends no event, so only
// the canary's absence shows it. The canary's own events prove, four times a
// second, that notifications arrive.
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

	"github.com/shelflife/shelflife/internal/loop"
)

const (
	defaultProbeInterval = 250 * time.Millisecond
	// topologyTimeout allows for several seeds that do not answer. The next
	// round goes on from the seed where this one stopped.
	topologyTimeout = 5 * discoveryTimeout
	// silenceTimeout is how long Redis may stay silent before it counts as lost.
	silenceTimeout = 5 * time.Second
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
	// ProbeInterval is the time between two probes of a primary; zero means
	// 250 ms. The ACL log is read every second probe, and the topology every fourth.
	ProbeInterval time.Duration
	// Log may be nil.
	Log *slog.Logger
}

func (c *Config) topologyInterval() time.Duration { return 4 * c.ProbeInterval }

// A Watcher watches the keys under one prefix, or several.
type Watcher struct {
	config   Config
	prefixes prefixes
	tracing  sync.Mutex

	mu        sync.Mutex
	coverages []*coverage
}

// New returns a Watcher. It connects when Run or Trace is called.
func New(config Config) *Watcher { return NewWithPrefixes(config) }

// NewWithPrefixes returns a Watcher of config.Prefix and of more prefixes, on
// the same connections. A key under several belongs to the longest.
func NewWithPrefixes(config Config, more ...string) *Watcher {
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	if config.ProbeInterval <= 0 {
		config.ProbeInterval = defaultProbeInterval
	}
	return &Watcher{config: config, prefixes: newPrefixes(config.Prefix, more)}
}

// Run watches until ctx ends, through any failure of Redis. It calls report for
// one finding at a time; a report that blocks for seconds makes the watcher
// fall behind, and in the end blind.
func (w *Watcher) Run(ctx context.Context, report func(Finding)) {
	report = serially(report)
	topology := newTopology(w.config.Redis)
	defer topology.close()
	var nodes []*nodeWatcher
	defer func() {
		for _, n := range nodes {
			n.stop()
		}
		w.setCoverages(nil)
	}()

	// A failure to find the primaries is a blind period only until they are first
	// found. After that, each nodeWatcher checks that its node is still a primary.
	discovery := newCoverage(w.config.Redis.Addrs[0], report)
	w.setCoverages([]*coverage{discovery})
	refresh := loop.Loop{Name: "watch_topology", Every: w.config.topologyInterval(), Timeout: topologyTimeout, Log: w.config.Log}
	refresh.Run(ctx, func(round context.Context) error {
		primaries, err := topology.primaries(round)
		switch {
		case ctx.Err() != nil:
		case err == nil:
			discovery.end()
			nodes = w.follow(ctx, nodes, primaries, report)
		case len(nodes) == 0:
			discovery.fail(err)
		}
		return err
	})
}

// follow returns a running nodeWatcher for each primary, and stops the others.
func (w *Watcher) follow(ctx context.Context, before []*nodeWatcher, primaries []Primary, report func(Finding)) []*nodeWatcher {
	var kept, retired []*nodeWatcher
	for _, n := range before {
		if slices.ContainsFunc(primaries, func(p Primary) bool { return p.Addr == n.addr }) {
			kept = append(kept, n)
		} else {
			n.stop()
			retired = append(retired, n)
		}
	}

	for _, primary := range primaries {
		if i := slices.IndexFunc(kept, func(n *nodeWatcher) bool { return n.addr == primary.Addr }); i >= 0 {
			kept[i].slots.Store(&primary.slots)
			continue
		}
		coverage := newCoverage(primary.Addr, report)
		if i := slices.IndexFunc(retired, primary.replaces); i >= 0 {
			coverage = retired[i].coverage
			coverage.failOver(primary.Addr, time.Now().Add(-w.config.topologyInterval()))
			retired = slices.Delete(retired, i, i+1)
		}
		kept = append(kept, w.startNodeWatcher(ctx, primary, coverage, report))
	}
	for _, n := range retired { // resharding has emptied them
		n.coverage.end()
	}

	coverages := make([]*coverage, len(kept))
	for i, n := range kept {
		coverages[i] = n.coverage
	}
	w.setCoverages(coverages)
	return kept
}

func (w *Watcher) setCoverages(coverages []*coverage) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.coverages = coverages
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
	nodes := make([]NodeStatus, len(w.coverages))
	for i, c := range w.coverages {
		nodes[i] = c.status()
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
