package changelog

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

const (
	pollEvery   = 100 * time.Millisecond
	pollTimeout = 5 * time.Second
)

// A poll is one read of the log's head, shared by all who wait.
type poll struct {
	done chan struct{}
	head anchor
	err  error
}

// Wait returns nil once a Read after the cursor has something to say: more
// changes, or that the cursor is unknown. It needs Run.
func (l *Log) Wait(ctx context.Context, after Cursor) error {
	for after == after.seen.end() {
		p := l.joinPoll()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.done:
		}
		if p.err != nil || p.head != after.seen {
			return p.err
		}
	}
	return nil
}

// joinPoll returns a poll that has not begun.
func (l *Log) joinPoll() *poll {
	for {
		if p := l.nextPoll.Load(); p != nil {
			return p
		}
		l.nextPoll.CompareAndSwap(nil, &poll{done: make(chan struct{})})
	}
}

// Run serves Wait until ctx ends. It asks the database only while someone waits.
func (l *Log) Run(ctx context.Context) {
	loop.Loop{Name: "change_log_poll", Every: pollEvery, Timeout: pollTimeout, Log: l.log}.Run(ctx, func(ctx context.Context) error {
		p := l.nextPoll.Swap(nil)
		if p == nil {
			return nil
		}
		defer close(p.done)
		p.head, p.err = l.head(ctx, anchor{})
		return p.err
	})
}
