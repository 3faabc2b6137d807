package loop

import (
	"context"
	"errors"
	"sync"
	"time"
)

// Progress tells whether the loops under one context are getting work done.
type Progress struct {
	mu    sync.Mutex
	loops map[string]loopState
}

type loopState struct {
	hasSucceeded bool
	// due is the deadline of the first round since the last success, if one has begun.
	due time.Time
}

type progressKey struct{}

// WithProgress returns a Progress for the loops that run under the new context.
func WithProgress(ctx context.Context) (context.Context, *Progress) {
	p := &Progress{loops: map[string]loopState{}}
	return context.WithValue(ctx, progressKey{}, p), p
}

// Check returns how far past its Timeout the worst loop is without a successful
// round, whether its rounds fail or one never returns. It also reports whether
// every loop has succeeded at least once.
func (p *Progress) Check() (overdue time.Duration, allSucceeded bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	allSucceeded = true
	for _, state := range p.loops {
		allSucceeded = allSucceeded && state.hasSucceeded
		if !state.due.IsZero() {
			overdue = max(overdue, time.Since(state.due))
		}
	}
	return overdue, allSucceeded
}

// External marks a round's failure as one that any other instance would meet too.
// It is logged and observed like any failure, but Progress counts the round as done.
func External(err error) error { return externalError{err} }

type externalError struct{ error }

func (e externalError) Unwrap() error { return e.error }

// track runs one round, and records it in ctx's Progress if there is one.
func (l Loop) track(ctx context.Context, round func(ctx context.Context) error) error {
	p, tracked := ctx.Value(progressKey{}).(*Progress)
	if !tracked {
		return round(ctx)
	}
	p.update(l.Name, func(state *loopState) {
		if state.due.IsZero() {
			state.due = time.Now().Add(l.Timeout)
		}
	})
	err := round(ctx)
	if err == nil || errors.As(err, new(externalError)) {
		p.update(l.Name, func(state *loopState) { *state = loopState{hasSucceeded: true} })
	}
	return err
}

func (p *Progress) update(name string, change func(*loopState)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := p.loops[name]
	change(&state)
	p.loops[name] = state
}
