package app

import (
	"context"
	"slices"
	"sync"
	"time"
)

// stopTimeout bounds the whole of Stop, well inside the 30 s that Kubernetes allows.
const stopTimeout = 15 * time.Second

type lifecycle struct {
	stops    []func(ctx context.Context)
	stopOnce sync.Once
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

// onStop registers what undoes a step. ctx ends when patience has run out.
func (l *lifecycle) onStop(stop func(ctx context.Context)) {
	l.stops = append(l.stops, stop)
}

// background runs job until it is this step's turn to stop.
func (l *lifecycle) background(job func(ctx context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		job(ctx)
	}()
	l.onStop(func(patience context.Context) {
		cancel()
		select {
		case <-done:
		case <-patience.Done():
		}
	})
}

// onOneInstance is background for a job that only one instance may run at a time.
func (a *App) onOneInstance(name string, job func(ctx context.Context)) {
	a.background(func(ctx context.Context) { a.leases.Run(ctx, name, job) })
}

// every returns a job that runs task at once, and then at each interval.
func (a *App) every(interval time.Duration, what string, task func(ctx context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for failing := false; ctx.Err() == nil; {
			err := task(ctx)
			if err != nil && !failing && ctx.Err() == nil { // once an outage, not once a tick
				a.log.Warn("cannot "+what, "error", err)
			}
			failing = err != nil
			select {
			case <-ctx.Done():
			case <-ticker.C:
			}
		}
	}
}
