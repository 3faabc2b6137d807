package watch

import (
	"context"
	"slices"
	"strings"
	"time"
)

const (
	// The first hit is reported at once; those that follow, in groups.
	settleInterval = 50 * time.Millisecond
	maxHits        = 4096
)

// A hit is one event that looks like a finding.
type hit struct {
	kind       Kind
	cause, key string
	at         time.Time
	// deadline is a time that the key was sure to reach, or zero.
	deadline time.Time
}

// handle sorts one event.
func (s *session) handle(ctx context.Context, e event) error {
	switch {
	case e.key == "":
		return s.finishProbe(ctx)
	case strings.HasPrefix(e.key, CanaryPrefix):
		s.canary.hear(e)
		return nil
	}

	h := hit{kind: Tamper, cause: e.name, key: e.key, at: e.at}
	switch e.name {
	case "new", "keymiss", "overwritten", "type_changed":
		return nil // each only accompanies another event, or a read
	case "set":
		s.pairs.set(h)
		s.deadlines.written(e.key, s.earliestExpiry(e.key))
		return nil
	case "expire":
		s.pairs.expire(h)
		return nil
	case "restore":
		s.deadlines.written(e.key, time.Time{})
	case "expired":
		// Valkey announces EXPIRE 0 so, and every server a TTL of an instant.
		if !e.at.Before(s.deadlines.remove(e.key)) {
			return nil
		}
		h.kind = Delete
	case "del", "rename_from", "move_from":
		h.kind, h.deadline = Delete, s.deadlines.remove(e.key)
	case "evicted":
		h.kind = Eviction
		s.deadlines.remove(e.key)
	}
	return s.hold(ctx, h)
}

// earliestExpiry is the soonest that a key just written may expire. The write
// came after the last answered PING, however long the event has been on its way.
func (s *session) earliestExpiry(key string) time.Time {
	if !s.serves(key) {
		return time.Time{} // it is being imported, with what is left of its TTL
	}
	return s.probe.lastAnswered.Add(s.config.MinTTL * 9 / 10)
}

func (s *session) hold(ctx context.Context, hits ...hit) error {
	if len(s.hits) == 0 && len(hits) > 0 {
		s.settleSoon.Reset(settleInterval - time.Since(s.settledAt))
	}
	if s.hits = append(s.hits, hits...); len(s.hits) >= maxHits {
		return s.settle(ctx)
	}
	return nil
}

// settle reports the hits that survive a second look.
func (s *session) settle(ctx context.Context) error {
	hits := s.hits
	if len(hits) == 0 {
		return nil
	}
	s.hits, s.settledAt = nil, time.Now()

	// First, because the caller's next command wipes the trail.
	clients, err := s.listClients(ctx)
	if err != nil {
		return err
	}
	if err := s.inspect(ctx); err != nil {
		return err
	}
	if isCluster(s.config.Redis) {
		if hits, err = s.dropResharding(ctx, hits); err != nil {
			return err
		}
	}

	var findings []Finding
	for _, h := range hits {
		i := slices.IndexFunc(findings, func(f Finding) bool { return f.Kind == h.kind && f.Cause == h.cause })
		if i < 0 {
			i = len(findings)
			findings = append(findings, Finding{Kind: h.kind, Cause: h.cause, Node: s.addr, At: h.at, Callers: s.suspects(clients, h.kind)})
		}
		findings[i].add(h.key)
	}
	for _, f := range findings {
		s.report(f)
	}
	return nil
}
