package watch

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

// refusalPause keeps a wrong password from filling the server's logs.
const refusalPause = 2 * time.Second

// A nodeWatcher watches one primary, a session at a time, and holds what must
// outlive a lost connection.
type nodeWatcher struct {
	config   *Config
	prefixes prefixes
	addr     string
	slots    atomic.Pointer[slots]
	coverage *coverage
	report   func(Finding)

	server  serverInfo // as last inspected
	canary  canary
	denials denials

	cancel  context.CancelFunc
	stopped chan struct{}
}

func (w *Watcher) startNodeWatcher(ctx context.Context, primary Primary, coverage *coverage, report func(Finding)) *nodeWatcher {
	n := &nodeWatcher{
		config: &w.config, prefixes: w.prefixes, addr: primary.Addr, coverage: coverage, report: report,
		canary: newCanary(primary.slots), stopped: make(chan struct{}),
	}
	n.slots.Store(&primary.slots)
	ctx, n.cancel = context.WithCancel(ctx)
	go n.run(ctx)
	return n
}

func (n *nodeWatcher) run(ctx context.Context) {
	defer close(n.stopped)
	for {
		err := runSession(ctx, n)
		if ctx.Err() != nil {
			return
		}
		n.coverage.fail(err)
		wait := n.config.ProbeInterval
		if isRedisError(err) {
			wait = refusalPause
		}
		if loop.Sleep(ctx, wait) != nil {
			return
		}
	}
}

func (n *nodeWatcher) stop() {
	n.cancel()
	<-n.stopped
}

// serves reports whether the key's slot belongs to this primary, as last known.
func (n *nodeWatcher) serves(key string) bool {
	return !isCluster(n.config.Redis) || n.slots.Load().contain(slotOf(key))
}
