package embedredis

import (
	"bufio"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2/server"
)

// A hook sees every command before miniredis does, also those that scripts send.
type hook struct {
	server *server.Server

	mu sync.Mutex
	// observed holds the peers whose command the hook is itself running.
	observed map[*server.Peer]bool
	// queued holds the changes of each open transaction.
	queued map[*server.Peer][]change
	// writers holds the last write of each connection that has a name.
	writers map[*server.Peer]lastWrite
}

type lastWrite struct {
	client, command string
	at              time.Time
}

func newHook(s *server.Server) *hook {
	return &hook{
		server:   s,
		observed: map[*server.Peer]bool{},
		queued:   map[*server.Peer][]change{},
		writers:  map[*server.Peer]lastWrite{},
	}
}

// intercept reports whether it has dealt with the command.
func (h *hook) intercept(peer *server.Peer, command string, args ...string) bool {
	switch {
	case command == "SELECT" && len(args) == 1 && args[0] != "0":
		peer.WriteError("ERR the embedded server has only database 0")
		return true
	case command == "CLIENT" && len(args) > 0 && strings.EqualFold(args[0], "LIST"):
		peer.WriteBulk(h.listWriters())
		return true
	}
	changes := h.changesNow(peer, command, args)
	if len(changes) == 0 {
		return false
	}
	h.observe(peer, append([]string{command}, args...), changes)
	return true
}

// changesNow returns the changes that the command makes now: none while a transaction
// queues them, and all of them at its EXEC.
func (h *hook) changesNow(peer *server.Peer, command string, args []string) []change {
	changes := changesOf(command, args)
	if changes == nil && command != "MULTI" && command != "EXEC" && command != "DISCARD" {
		return nil
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	queued, inTransaction := h.queued[peer]
	switch {
	case h.observed[peer]:
		return nil
	case command == "MULTI", inTransaction && changes != nil:
		h.remember(peer, command)
		h.queued[peer] = append(queued, changes...)
		return nil
	case command == "DISCARD":
		delete(h.queued, peer)
		return nil
	case command == "EXEC":
		delete(h.queued, peer)
		changes = queued
	}
	// A script's calls come from nameless peers that never disconnect.
	if peer.ClientName != "" {
		h.remember(peer, command)
	}
	return changes
}

func (h *hook) remember(peer *server.Peer, command string) {
	if _, known := h.writers[peer]; !known {
		peer.OnDisconnect(func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.writers, peer)
			delete(h.queued, peer)
		})
	}
	h.writers[peer] = lastWrite{peer.ClientName, strings.ToLower(command), time.Now()}
}

// observe runs the command, and publishes what became of its keys.
//
// A script holds miniredis's lock, so its direct methods would deadlock here.
// Commands sent in the peer's own context know whether to take the lock.
func (h *hook) observe(peer *server.Peer, command []string, changes []change) {
	var reply strings.Builder
	scratch := server.NewPeer(bufio.NewWriterSize(&reply, 64))
	if command[0] != "EXEC" { // in that context they would be queued
		scratch.Ctx = peer.Ctx
	}
	call := func(args ...string) string {
		reply.Reset()
		h.server.Dispatch(scratch, args)
		scratch.Flush()
		return reply.String()
	}
	exists := func(key string) bool { return call("EXISTS", key) == ":1\r\n" }

	existed := make(map[string]bool, len(changes))
	for _, c := range changes {
		existed[c.key] = exists(c.key)
	}
	// The command runs on the scratch peer too, so that its answer shows whether it did anything.
	scratch.Ctx, scratch.Resp3 = peer.Ctx, peer.Resp3
	h.mark(scratch, true)
	answer := call(command...)
	h.mark(scratch, false)
	peer.WriteRaw(answer)
	if !changedNothing(command, answer) {
		for _, c := range changes {
			now := exists(c.key)
			for _, event := range c.outcome(existed[c.key], now) {
				call("PUBLISH", "__keyspace@0__:"+c.key, event)
			}
			existed[c.key] = now
		}
	}
}

func (h *hook) mark(peer *server.Peer, observed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if observed {
		h.observed[peer] = true
	} else {
		delete(h.observed, peer)
	}
}

// listWriters answers CLIENT LIST with the little that miniredis knows.
func (h *hook) listWriters() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var list strings.Builder
	for _, w := range h.writers {
		fmt.Fprintf(&list, "name=%s idle=%d db=0 cmd=%s\n", w.client, int(time.Since(w.at).Seconds()), w.command)
	}
	return list.String()
}
