package watch

import (
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// transientGrace is how long a transient failure may last before it counts as a blind period.
const transientGrace = 3 * time.Second

// A blindError is a reason why the watcher cannot see events.
type blindError struct {
	cause, detail, fix string
	// transient marks a failure that also occurs briefly when no event is missed.
	transient bool
}

func (e *blindError) Error() string { return e.detail }

// A coverage tracks the blind periods of one primary and of its successors.
type coverage struct {
	report func(Finding)

	mu           sync.Mutex
	node         string
	began        time.Time
	provedAt     time.Time
	failingSince time.Time // zero while events arrive
	period       *Finding  // never changed once set, only replaced
}

func newCoverage(node string, report func(Finding)) *coverage {
	return &coverage{report: report, node: node, began: time.Now()}
}

// confirm records that events were arriving at the given time.
func (c *coverage) confirm(at time.Time) {
	c.mu.Lock()
	c.provedAt = at
	c.mu.Unlock()
	c.end()
}

// end closes the blind period, if there is one.
func (c *coverage) end() {
	c.mu.Lock()
	period := c.period
	c.period, c.failingSince = nil, time.Time{}
	c.mu.Unlock()
	if period != nil {
		ended := *period
		ended.Until = time.Now()
		c.report(ended)
	}
}

// fail opens a blind period, or gives the open one a new cause.
func (c *coverage) fail(err error) {
	e, ok := errors.AsType[*blindError](err)
	switch {
	case ok:
	case isRedisError(err):
		e = &blindError{cause: Refused, detail: err.Error()}
	default:
		// At start, Redis may still be starting too.
		e = &blindError{cause: ConnectionLost, detail: err.Error(), transient: c.status().ProvedAt.IsZero()}
	}
	c.open(e, time.Now())
}

// failOver records that successor may have been the primary, unwatched, since the given time.
func (c *coverage) failOver(successor string, since time.Time) {
	c.open(&blindError{cause: Failover, detail: successor + " has taken over"}, since)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.node = successor
}

// open starts a period at the last confirmation, or at latest if that is earlier.
func (c *coverage) open(e *blindError, latest time.Time) {
	c.mu.Lock()
	if c.failingSince.IsZero() {
		c.failingSince = time.Now()
	}
	if e.transient && time.Since(c.failingSince) < transientGrace || c.period != nil && c.period.Cause == e.cause {
		c.mu.Unlock()
		return
	}

	period := Finding{Kind: Blind, Cause: e.cause, Node: c.node, At: c.provedAt, Count: 1, Detail: e.detail, Fix: e.fix}
	switch {
	case c.period != nil:
		period.Node, period.At = c.period.Node, c.period.At
	case c.provedAt.IsZero():
		period.At = c.began
	case latest.Before(c.provedAt):
		period.At = latest
	}
	c.period = &period
	c.mu.Unlock()
	c.report(period)
}

func (c *coverage) status() NodeStatus {
	c.mu.Lock()
	defer c.mu.Unlock()
	return NodeStatus{Node: c.node, ProvedAt: c.provedAt, Blind: c.period}
}

// isRedisError reports whether err came from Redis, rather than from the network.
func isRedisError(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}
