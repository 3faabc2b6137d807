package watch

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// serverInfo is what INFO says of a node. A server without INFO leaves it zero.
type serverInfo struct {
	at      time.Time
	runID   string
	uptime  time.Duration
	replica bool
	// predecessor is the replication id from before the last promotion.
	predecessor string
	// stats holds a line such as "calls=3,usec=…" for each command.
	stats map[string]string
}

// calls returns how many times the server has run a command, as text.
func (i serverInfo) calls(command string) string {
	calls, _, _ := strings.Cut(i.stats["cmdstat_"+command], ",")
	if calls == "calls=0" { // it has only ever been refused
		return ""
	}
	return calls
}

// inspect fails unless the node is a primary, and has been the same primary
// since the last inspection. Only then do its events mean what they say: a
// replica announces natural expiry and eviction as "del".
func (s *session) inspect(ctx context.Context) error {
	info := s.client.InfoMap(ctx, "server", "replication", "commandstats")
	if err := info.Err(); err != nil && !isUnsupported(err) {
		return err
	}
	uptime, _ := strconv.Atoi(info.Item("Server", "uptime_in_seconds"))
	before, now := s.server, serverInfo{
		at:          time.Now(),
		runID:       info.Item("Server", "run_id"),
		uptime:      time.Duration(uptime) * time.Second,
		replica:     info.Item("Replication", "role") == "slave",
		predecessor: strings.Trim(info.Item("Replication", "master_replid2"), "0"),
		stats:       info.Val()["Commandstats"],
	}
	s.server = now
	if !before.at.IsZero() && before.calls("restore") != now.calls("restore") {
		s.restoredAt = now.at
	}

	failure := s.discontinuity(before, now)
	if failure == nil {
		return nil
	}
	s.canary.forget()
	if before.runID != now.runID {
		s.denials = denials{}
	}
	return failure
}

func (s *session) discontinuity(before, now serverInfo) *blindError {
	switch {
	case now.replica && isSingle(s.config.Redis):
		return &blindError{cause: NotPrimary, detail: s.addr + " is a replica"}
	case now.replica:
		// A cluster node also becomes a replica when resharding empties it.
		return &blindError{cause: Failover, detail: s.addr + " has become a replica", transient: true}
	case before.at.IsZero():
		return nil
	case before.runID != now.runID && now.uptime <= now.at.Sub(before.at)+time.Second:
		return &blindError{cause: Restart, detail: s.addr + " has restarted"}
	case before.runID != now.runID:
		return &blindError{cause: Failover, detail: "another server now answers at " + s.addr}
	case before.replica, now.predecessor != "" && now.predecessor != before.predecessor:
		return &blindError{cause: Failover, detail: s.addr + " has been promoted"}
	}
	return nil
}

// isUnsupported reports whether err is how a server answers a command that it
// lacks or that its provider has disabled, as opposed to BUSY or LOADING.
func isUnsupported(err error) bool {
	return isRedisError(err) && strings.HasPrefix(err.Error(), "ERR ")
}
