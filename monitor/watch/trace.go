package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"
)

const (
	// MaxTrace is the longest that a trace may run.
	MaxTrace = time.Minute
	// maxTraced is the most findings that a trace makes on one primary.
	maxTraced = 100
)

// ErrTracing is returned by Trace while another trace of the Watcher runs.
var ErrTracing = errors.New("a trace is already running")

// Trace reads every command that the primaries run, for the given time, and
// names for certain whoever removes or damages a watched key. It is costly:
// MONITOR can cut a busy server's throughput to a fraction.
//
// It reports each client once for each command, as soon as it is seen. These
// findings have a Count of 0, since Run counts the same events. It returns nil
// when the time is up or ctx ends.
func (w *Watcher) Trace(ctx context.Context, duration time.Duration, report func(Finding)) error {
	if duration <= 0 || duration > MaxTrace {
		return fmt.Errorf("a trace lasts up to %s, not %s", MaxTrace, duration)
	}
	if !w.tracing.TryLock() {
		return ErrTracing
	}
	defer w.tracing.Unlock()

	primaries, err := Primaries(ctx, w.config.Redis)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, duration)
	defer cancel()
	report = serially(report)
	group, ctx := errgroup.WithContext(ctx)
	for _, primary := range primaries {
		group.Go(func() error {
			if err := w.traceNode(ctx, primary.Addr, report); ctx.Err() == nil {
				return fmt.Errorf("trace %s: %w", primary.Addr, err)
			}
			return nil
		})
	}
	return group.Wait()
}

func (w *Watcher) traceNode(ctx context.Context, addr string, report func(Finding)) error {
	client := redis.NewClient(nodeOptions(w.config.Redis, addr))
	defer client.Close()
	// Those connected now can be named even if they disconnect right after the command.
	clients := parseClients(client.ClientList(ctx).Val())

	type action struct {
		Caller
		kind   Kind
		prefix string
	}
	seen := map[action]bool{}
	return monitor(ctx, client.Options(), func(c command) {
		for _, prefix := range w.prefixes {
			finding, harmful := w.classify(c, prefix)
			caller := Caller{Known: true, Addr: c.addr, Command: c.name}
			done := action{caller, finding.Kind, finding.Prefix}
			if !harmful || seen[done] || len(seen) == maxTraced {
				continue
			}
			seen[done] = true

			if !caller.identify(clients) {
				clients = parseClients(client.ClientList(ctx).Val())
				caller.identify(clients)
			}
			finding.Node, finding.At, finding.Callers = addr, time.Now(), []Caller{caller}
			report(finding)
		}
	})
}

// identify adds the user and the name, which MONITOR does not give.
func (c *Caller) identify(clients []client) bool {
	i := slices.IndexFunc(clients, func(other client) bool { return other.Addr == c.Addr })
	if i >= 0 {
		c.User, c.Name = clients[i].User, clients[i].Name
	}
	return i >= 0
}
