package app

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/loop"
)

// stopTimeout bounds the whole of Stop, well inside the 30 s that Kubernetes allows.
const stopTimeout = 15 * time.Second

// lifecycle runs a process's background work, and stops its parts in reverse order.
type lifecycle struct {
	log   *slog.Logger
	loops loopMetrics

	stops    []func(ctx context.Context)
	stopOnce sync.Once
}

func newLifecycle(log *slog.Logger) *lifecycle {
	return &lifecycle{log: log, loops: newLoopMetrics()}
}

// Stop finishes the requests in progress, and stops each part before those it
// depends on. What has not stopped within stopTimeout is abandoned.
func (l *lifecycle) Stop() {
	l.stopOnce.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
		defer cancel()
		for _, stop := range slices.Backward(l.stops) {
			stop(ctx)
		}
	})
}

// onStop registers a function for Stop to call. Its ctx ends at stopTimeout.
func (l *lifecycle) onStop(stop func(ctx context.Context)) {
	l.stops = append(l.stops, stop)
}

// baseContext makes every loop under it report to the metrics.
func (l *lifecycle) baseContext() context.Context {
	return loop.WithObserver(context.Background(), l.loops)
}

// background runs job until its turn to stop.
func (l *lifecycle) background(job func(ctx context.Context)) {
	ctx, cancel := context.WithCancel(l.baseContext())
	done := make(chan struct{})
	go func() {
		defer close(done)
		job(ctx)
	}()
	l.onStop(func(stopping context.Context) {
		cancel()
		select {
		case <-done:
		case <-stopping.Done():
		}
	})
}

// onOneInstance is background for a job that only one instance may run at a time.
func (l *lifecycle) onOneInstance(leases *joblease.Leases, name string, job func(ctx context.Context)) {
	l.background(func(ctx context.Context) { leases.Run(ctx, name, job) })
}

// repeat is background for a job that is one round, again and again.
func (l *lifecycle) repeat(job loop.Loop, round func(ctx context.Context) error) {
	job.Log = l.log
	l.background(func(ctx context.Context) { job.Run(ctx, round) })
}
