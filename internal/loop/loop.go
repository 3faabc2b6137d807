// Package loop repeats background work. Every round has a deadline, an outage
// is logged once, and each success is reported to an Observer.
package loop

import (
	"context"
	"log/slog"
	"time"
)

// Loop describes one piece of background work.
type Loop struct {
	// Name is the loop's label in logs and metrics, such as "settings_sync".
	Name string
	// Every is the time from the start of one round to the start of the next.
	Every time.Duration
	// Timeout is the deadline of each round.
	Timeout time.Duration
	// Wake, if set, starts the next round early. It is ignored after a failure,
	// so that an outage is retried no faster than Every.
	Wake Signal
	Log  *slog.Logger
}

// Run calls round at once, and then again and again until ctx ends.
func (l Loop) Run(ctx context.Context, round func(ctx context.Context) error) {
	ticker := time.NewTicker(l.Every)
	defer ticker.Stop()
	observer := observerOf(ctx)
	defer observer.Stopped(l.Name)
	observer.Started(l.Name)

	var failingSince time.Time
	for ctx.Err() == nil {
		began, wake := time.Now(), l.Wake
		switch err := l.once(ctx, round); {
		case ctx.Err() != nil:
			return
		case err == nil:
			observer.Succeeded(l.Name)
			if !failingSince.IsZero() {
				l.Log.Info("background work has recovered", "loop", l.Name, "after", time.Since(failingSince).Round(time.Millisecond))
			}
			failingSince = time.Time{}
		case failingSince.IsZero():
			l.Log.Warn("background work is failing", "loop", l.Name, "error", err)
			failingSince = began
			fallthrough
		default:
			wake = nil
		}
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-wake:
		}
	}
}

func (l Loop) once(ctx context.Context, round func(ctx context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, l.Timeout)
	defer cancel()
	return l.track(ctx, round)
}

// Signal wakes a Loop. Signals that arrive during a round count as one.
type Signal chan struct{}

// NewSignal returns a Signal that has not been sent.
func NewSignal() Signal { return make(Signal, 1) }

// Send asks for a round soon, and never blocks.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Sleep waits for d, or returns ctx's error if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
