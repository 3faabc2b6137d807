package watch

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// listInterval spaces out CLIENT LIST, which is slow with many clients.
	listInterval = 250 * time.Millisecond
	maxSuspects  = 5
	// maxIdle allows for Redis counting idleness in whole seconds.
	maxIdle = 2
)

// A client is a line of CLIENT LIST.
type client struct {
	Caller
	db, idle int
}

func parseClients(list string) []client {
	var clients []client
	for line := range strings.Lines(list) {
		var c client
		for field := range strings.FieldsSeq(line) {
			switch name, value, _ := strings.Cut(field, "="); name {
			case "user":
				c.User = value
			case "addr":
				c.Addr = value
			case "name":
				c.Name = value
			case "cmd":
				c.Command = value
			case "db":
				c.db, _ = strconv.Atoi(value)
			case "idle":
				c.idle, _ = strconv.Atoi(value)
			}
		}
		clients = append(clients, c)
	}
	return clients
}

func (s *session) listClients(ctx context.Context) (clients []client, err error) {
	if time.Since(s.listedAt) < listInterval {
		return nil, nil
	}
	s.listedAt = time.Now()
	err = s.optionally("CLIENT LIST", func() error {
		list, err := s.client.ClientList(ctx).Result()
		clients = parseClients(list)
		return err
	})
	return clients, err
}

// suspects picks the clients whose last command, a moment ago, could have
// caused a finding of this kind. The likeliest sort of command excludes the rest.
func (s *session) suspects(clients []client, kind Kind) []Caller {
	if kind == Eviction {
		return nil
	}
	var ranks [3][]Caller
	for _, c := range clients {
		w, writes := writeNamed(c.Command)
		// The owner's own scripts and SETEX are always among the latest commands.
		own := c.Name == watcherName(s.config.Redis) || c.Name != "" && c.Name == s.config.Redis.ClientName
		switch {
		case c.idle > maxIdle, c.db != s.config.Redis.DB && c.Command != "flushall" && c.Command != "swapdb":
		case c.Command == "setex", own && !writes:
		case w.kind == kind:
			ranks[0] = append(ranks[0], c.Caller)
		case writes && w.kind != Flush && kind != Flush: // EXPIRE 0 deletes, and RENAME overwrites
			ranks[1] = append(ranks[1], c.Caller)
		case runsOthers(c.Command):
			ranks[2] = append(ranks[2], c.Caller)
		}
	}
	if i := slices.IndexFunc(ranks[:], func(callers []Caller) bool { return callers != nil }); i >= 0 {
		return ranks[i][:min(len(ranks[i]), maxSuspects)]
	}
	return nil
}
