package watch

import (
	"context"
	"time"
)

// A probe is a round of checks that ends in a PING on the subscription. Redis
// answers that PING after every earlier event, so an event that has not arrived
// by then is missing, not late.
type probe struct {
	// sent is when the PING went out; zero between probes.
	sent time.Time
	// lastAnswered is when the last answered PING went out. Every event that
	// arrives now happened after it.
	lastAnswered time.Time

	// failure is what this probe has found wrong so far, or nil.
	failure *blindError
	// flush names the command that seems to have removed the canary, if any.
	flush string
	// missedProbes counts the probes in a row whose events did not arrive.
	missedProbes int
}

func (s *session) startProbe(ctx context.Context) error {
	s.probe.failure, s.probe.flush = nil, ""
	for _, step := range []func(context.Context) error{
		s.inspect, s.checkNotifications, s.renewCanary, s.readDenials, s.measureTTLs,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	s.probe.sent = time.Now()
	return s.subscription.Ping(ctx)
}

func (s *session) finishProbe(ctx context.Context) error {
	p := &s.probe
	p.lastAnswered, p.sent = p.sent, time.Time{}
	s.deadlines.confirm()

	// With some classes of event switched off, SETEX itself looks like
	// tampering, and deadlines go stale.
	candidates := s.pairs.unmatched()
	missing := !s.canary.echoed()
	if p.failure != nil {
		missing = p.failure.cause == NotificationsOff
	}
	if missing || p.missedProbes > 0 {
		candidates, s.pairs, s.deadlines = nil, newPairs(), newDeadlines()
	}
	if p.flush != "" && !s.canary.lossExplained() {
		candidates = append(candidates, candidate{kind: Flush, cause: p.flush, at: p.lastAnswered})
		s.canary.forget()
		s.deadlines = newDeadlines()
	}

	if p.missedProbes++; !missing {
		p.missedProbes = 0
	}
	switch {
	case p.failure != nil:
		s.coverage.fail(p.failure)
	case p.missedProbes == 0:
		s.coverage.confirm(p.lastAnswered)
	case p.missedProbes > 1: // a proxy may let the PING overtake the events once
		s.coverage.fail(s.notificationsOff("", "the canary's events do not arrive"))
	}
	return s.enqueue(ctx, candidates...)
}
