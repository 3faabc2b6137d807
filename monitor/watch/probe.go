package watch

import (
	"context"
	"time"
)

// A probe is a round of questions that ends in a PING on the subscription.
// Redis answers that PING after every event that came before it, so what has
// not arrived by then never will: no conclusion rests on a time-out.
type probe struct {
	// sent is when the PING went out; zero between probes.
	sent time.Time
	// lastAnswered is when the last answered PING went out. Every event that
	// arrives now happened after it.
	lastAnswered time.Time

	// obstacle is what this probe has found in the way so far, or nil.
	obstacle *obstacle
	// flush names the command that took the canary, if one seems to have.
	flush string
	// deaf counts the probes in a row that showed events to be missing.
	deaf int
}

func (s *session) startProbe(ctx context.Context) error {
	s.probe.obstacle, s.probe.flush = nil, ""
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
	hits := s.pairs.unmatched()
	missing := !s.canary.echoed()
	if p.obstacle != nil {
		missing = p.obstacle.cause == NotificationsOff
	}
	if missing || p.deaf > 0 {
		hits, s.pairs, s.deadlines = nil, newPairs(), newDeadlines()
	}
	if p.flush != "" && !s.canary.accountedFor() {
		hits = append(hits, hit{kind: Flush, cause: p.flush, at: p.lastAnswered})
		s.canary.forget()
		s.deadlines = newDeadlines()
	}

	if p.deaf++; !missing {
		p.deaf = 0
	}
	switch {
	case p.obstacle != nil:
		s.sight.fail(p.obstacle)
	case p.deaf == 0:
		s.sight.prove(p.lastAnswered)
	case p.deaf > 1: // once may be a proxy that lets the PING overtake
		s.sight.fail(s.notificationsOff("", "the canary's events do not arrive"))
	}
	return s.hold(ctx, hits...)
}
