package watch

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// denialsAsked is above the 128 entries that Redis keeps by default.
const denialsAsked = 1000

// denials is the ACL log as last read. Redis merges repeats into one entry and
// raises its count, and Redis 7.0 gives entries no id, so counts are compared.
type denials struct {
	at     time.Time
	counts map[denial]int64
}

// A denial is what the entries that Redis may merge have in common.
type denial struct{ user, reason, context, object string }

func denialOf(e *redis.ACLLogEntry) denial { return denial{e.Username, e.Reason, e.Context, e.Object} }

// readDenials reports the attempts that an ACL has refused since the last read.
func (s *session) readDenials(ctx context.Context) error {
	if time.Since(s.denials.at) < 2*s.config.ProbeInterval {
		return nil
	}
	return s.optionally("ACL LOG", func() error {
		asked := time.Now()
		entries, err := s.client.ACLLog(ctx, denialsAsked).Result()
		if err != nil {
			return err
		}
		before, now := s.denials, denials{at: time.Now(), counts: map[denial]int64{}}
		for _, e := range entries {
			now.counts[denialOf(e)] += e.Count
		}
		s.denials = now
		if before.at.IsZero() {
			return nil // these are from before the watch began
		}

		var findings []Finding
		done := map[denial]bool{}
		for _, e := range entries { // newest first
			d, at := denialOf(e), asked.Add(-time.Duration(e.AgeSeconds*float64(time.Second)))
			attempts := now.counts[d] - before.counts[d]
			if attempts <= 0 && at.After(before.at.Add(10*time.Millisecond)) {
				attempts = e.Count // its older entries have left the log
			}
			isNew := !done[d] && attempts > 0
			if done[d] = true; !isNew {
				continue
			}
			if prefix, watched := s.targetOf(ctx, e); watched {
				findings = s.addDenial(findings, e, prefix, at, int(attempts))
			}
		}
		for _, f := range findings {
			s.report(f)
		}
		return nil
	})
}

// addDenial keeps one finding for each caller, command and prefix.
func (s *session) addDenial(findings []Finding, e *redis.ACLLogEntry, prefix string, at time.Time, attempts int) []Finding {
	caller := Caller{Known: true, User: e.Username, Addr: e.ClientInfo.Addr, Name: e.ClientInfo.Name, Command: e.ClientInfo.LastCmd}
	key := e.Object
	if e.Reason == "command" {
		caller.Command, key = strings.ToLower(e.Object), ""
	}
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Callers[0] == caller && f.Prefix == prefix })
	if i < 0 {
		i = len(findings)
		findings = append(findings, Finding{Kind: Blocked, Cause: caller.Command, Node: s.addr, Prefix: prefix, At: at, Callers: []Caller{caller}})
	}
	findings[i].add(key)
	findings[i].Count += attempts - 1
	return findings
}

// targetOf reports whether a refused command could have changed a watched key,
// and under which prefix.
func (s *session) targetOf(ctx context.Context, e *redis.ACLLogEntry) (prefix string, watched bool) {
	e.ClientInfo = cmp.Or(e.ClientInfo, &redis.ClientInfo{})
	sameDB := e.ClientInfo.DB == s.config.Redis.DB
	switch e.Reason {
	case "key":
		_, writes := writeNamed(e.ClientInfo.LastCmd)
		prefix, watched = s.prefixes.of(e.Object)
		return prefix, watched && sameDB && (writes || runsOthers(e.ClientInfo.LastCmd))
	case "command":
		command := strings.ToLower(e.Object)
		w, writes := writeNamed(command)
		if w.kind == Flush {
			return "", sameDB || command != "flushdb"
		}
		if writes && sameDB && e.ClientInfo.Name != watcherName(s.config.Redis) {
			return s.reachableBy(ctx, e.Username)
		}
	}
	return "", false
}

// reachableBy returns the first prefix whose keys may be among a user's. When it
// is the command that is refused, Redis does not record the key.
func (s *session) reachableBy(ctx context.Context, user string) (string, bool) {
	for _, prefix := range s.prefixes {
		var verdict string
		_ = s.optionally("ACL DRYRUN", func() (err error) { // in doubt, report it
			verdict, err = s.client.ACLDryRun(ctx, user, "GET", prefix+"1").Result()
			return err
		})
		if !strings.HasSuffix(verdict, " key") {
			return prefix, true
		}
	}
	return "", false
}
