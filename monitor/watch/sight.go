package watch

import (
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// grace is how long a doubt may last before it counts as a blind period.
const grace = 3 * time.Second

// An obstacle is a reason why the watcher cannot see.
type obstacle struct {
	cause, detail, fix string
	// doubtful marks what also happens when nothing is missed, and then passes
	// within moments.
	doubtful bool
}

func (o *obstacle) Error() string { return o.detail }

// A sight keeps the blind periods of one primary and of its successors.
type sight struct {
	report func(Finding)

	mu       sync.Mutex
	node     string
	began    time.Time
	provedAt time.Time
	doubted  time.Time // when the present doubt arose
	period   *Finding  // never changed once set, only replaced
}

func newSight(node string, report func(Finding)) *sight {
	return &sight{report: report, node: node, began: time.Now()}
}

// prove records that events were arriving at the given time.
func (s *sight) prove(at time.Time) {
	s.mu.Lock()
	s.provedAt = at
	s.mu.Unlock()
	s.end()
}

// end closes the blind period, if there is one.
func (s *sight) end() {
	s.mu.Lock()
	period := s.period
	s.period, s.doubted = nil, time.Time{}
	s.mu.Unlock()
	if period != nil {
		ended := *period
		ended.Until = time.Now()
		s.report(ended)
	}
}

// fail opens a blind period, or gives the open one a new cause.
func (s *sight) fail(err error) {
	o, ok := errors.AsType[*obstacle](err)
	switch {
	case ok:
	case isAnswer(err):
		o = &obstacle{cause: Refused, detail: err.Error()}
	default:
		// At start, Redis may be a moment behind.
		o = &obstacle{cause: ConnectionLost, detail: err.Error(), doubtful: s.status().ProvedAt.IsZero()}
	}
	s.open(o, time.Now())
}

// failOver records that successor has been the primary, unwatched, for as long
// as it took to find out.
func (s *sight) failOver(successor string) {
	s.open(&obstacle{cause: Failover, detail: successor + " has taken over"}, time.Now().Add(-topologyInterval))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.node = successor
}

// open dates a new period from the last proof, or from latest if that is earlier.
func (s *sight) open(o *obstacle, latest time.Time) {
	s.mu.Lock()
	if s.doubted.IsZero() {
		s.doubted = time.Now()
	}
	if o.doubtful && time.Since(s.doubted) < grace || s.period != nil && s.period.Cause == o.cause {
		s.mu.Unlock()
		return
	}

	period := Finding{Kind: Blind, Cause: o.cause, Node: s.node, At: s.provedAt, Count: 1, Detail: o.detail, Fix: o.fix}
	switch {
	case s.period != nil:
		period.Node, period.At = s.period.Node, s.period.At
	case s.provedAt.IsZero():
		period.At = s.began
	case latest.Before(s.provedAt):
		period.At = latest
	}
	s.period = &period
	s.mu.Unlock()
	s.report(period)
}

func (s *sight) status() NodeStatus {
	s.mu.Lock()
	defer s.mu.Unlock()
	return NodeStatus{Node: s.node, ProvedAt: s.provedAt, Blind: s.period}
}

// isAnswer reports whether err came from Redis, rather than from the network.
func isAnswer(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}
