package watch

import (
	"context"
	"slices"
	"strings"
	"time"
)

const (
	// The first candidate is reported at once, and those that follow in groups.
	reportInterval = 50 * time.Millisecond
	maxCandidates  = 4096
)

// A candidate is an event that becomes a finding unless a check rules it out.
type candidate struct {
	kind       Kind
	cause, key string
	at         time.Time
	// deadline is a time that the key was sure to reach, or zero.
	deadline time.Time
}

// handle classifies one event.
func (s *session) handle(ctx context.Context, e event) error {
	switch {
	case e.key == "":
		return s.finishProbe(ctx)
	case strings.HasPrefix(e.key, CanaryPrefix):
		s.canary.record(e)
		return nil
	}

	c := candidate{kind: Tamper, cause: e.name, key: e.key, at: e.at}
	switch e.name {
	case "new", "keymiss", "overwritten", "type_changed":
		return nil // each only accompanies another event, or a read
	case "set":
		s.pairs.set(c)
		s.deadlines.written(e.key, s.earliestExpiry(e.key))
		return nil
	case "expire":
		s.pairs.expire(c)
		return nil
	case "restore":
		s.deadlines.written(e.key, time.Time{})
	case "expired":
		// An expiry before the deadline is a delete: a TTL cut short, or EXPIRE 0 on Valkey.
		if !e.at.Before(s.deadlines.remove(e.key)) {
			return nil
		}
		c.kind = Delete
	case "del", "rename_from", "move_from":
		c.kind, c.deadline = Delete, s.deadlines.remove(e.key)
	case "evicted":
		c.kind = Eviction
		s.deadlines.remove(e.key)
	}
	return s.enqueue(ctx, c)
}

// earliestExpiry is the soonest that a key just written may expire. The write
// came after the last answered PING, however long the event has been on its way.
func (s *session) earliestExpiry(key string) time.Time {
	if !s.serves(key) {
		return time.Time{} // it is being imported, with what is left of its TTL
	}
	return s.probe.lastAnswered.Add(s.config.MinTTL * 9 / 10)
}

func (s *session) enqueue(ctx context.Context, candidates ...candidate) error {
	if len(s.candidates) == 0 && len(candidates) > 0 {
		s.reportTimer.Reset(reportInterval - time.Since(s.reportedAt))
	}
	if s.candidates = append(s.candidates, candidates...); len(s.candidates) >= maxCandidates {
		return s.reportCandidates(ctx)
	}
	return nil
}

// reportCandidates reports the candidates that a change of role or resharding does not explain.
func (s *session) reportCandidates(ctx context.Context) error {
	candidates := s.candidates
	if len(candidates) == 0 {
		return nil
	}
	s.candidates, s.reportedAt = nil, time.Now()

	// First, because CLIENT LIST shows only each client's last command.
	clients, err := s.listClients(ctx)
	if err != nil {
		return err
	}
	if err := s.inspect(ctx); err != nil {
		return err
	}
	if isCluster(s.config.Redis) {
		if candidates, err = s.dropResharding(ctx, candidates); err != nil {
			return err
		}
	}

	var findings []Finding
	for _, c := range candidates {
		prefix, _ := s.prefixes.of(c.key)
		i := slices.IndexFunc(findings, func(f Finding) bool { return f.Kind == c.kind && f.Cause == c.cause && f.Prefix == prefix })
		if i < 0 {
			i = len(findings)
			findings = append(findings, Finding{
				Kind: c.kind, Cause: c.cause, Node: s.addr, Prefix: prefix, At: c.at, Callers: s.suspects(clients, c.kind),
			})
		}
		findings[i].add(c.key)
	}
	for _, f := range findings {
		s.report(f)
	}
	return nil
}
