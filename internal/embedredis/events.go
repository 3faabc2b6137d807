package embedredis

import (
	"slices"
	"strings"
)

// A change is what a command is about to do to one key.
type change struct {
	key    string
	events []string
	// creates is true if the events are due even when the key did not exist.
	creates bool
}

// changesOf returns the keyspace events that Redis would send for a command,
// for those commands that can remove or alter a string.
func changesOf(command string, args []string) []change {
	if len(args) == 0 {
		return nil
	}
	alter := func(key, event string) change { return change{key: key, events: []string{event}} }
	write := func(key string, events ...string) change { return change{key: key, events: events, creates: true} }
	key, rest := args[0], args[1:]

	var changes []change
	switch command {
	case "SETEX", "PSETEX":
		changes = append(changes, write(key, "set", "expire"))
	case "SET", "GETSET":
		if len(rest) > 0 && slices.ContainsFunc(rest[1:], isExpiryOption) {
			return []change{write(key, "set", "expire")}
		}
		changes = append(changes, write(key, "set"))
	case "MSET":
		for pair := range slices.Chunk(args, 2) {
			changes = append(changes, write(pair[0], "set"))
		}
	case "DEL", "UNLINK", "GETDEL":
		for _, key := range args {
			changes = append(changes, alter(key, "del"))
		}
	case "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT":
		changes = append(changes, alter(key, "expire"))
	case "GETEX":
		if slices.ContainsFunc(rest, isExpiryOption) {
			changes = append(changes, alter(key, "expire"))
		} else if len(rest) > 0 {
			changes = append(changes, alter(key, "persist"))
		}
	case "PERSIST":
		changes = append(changes, alter(key, "persist"))
	case "APPEND", "SETRANGE", "SETBIT", "RESTORE", "SUNIONSTORE", "SINTERSTORE", "SDIFFSTORE", "ZUNIONSTORE", "ZINTERSTORE":
		changes = append(changes, write(key, strings.ToLower(command)))
	case "MOVE":
		changes = append(changes, alter(key, "move_from"))
	case "RENAME", "RENAMENX":
		if len(rest) > 0 {
			changes = append(changes, alter(key, "rename_from"), write(rest[0], "rename_to"))
		}
	case "COPY":
		if len(rest) > 0 {
			changes = append(changes, write(rest[0], "copy_to"))
		}
	}
	return changes
}

func isExpiryOption(arg string) bool {
	return slices.Contains([]string{"EX", "PX", "EXAT", "PXAT"}, strings.ToUpper(arg))
}

// outcome returns the events to send, now that the command has run.
func (c change) outcome(existed, exists bool) []string {
	switch {
	case existed && !exists && (c.creates || c.events[0] == "expire"):
		return []string{"del"} // an expiry in the past, or an empty result
	case existed, c.creates && exists:
		return c.events
	}
	return nil
}

// changedNothing reports whether the answer is an error, or says that a
// condition such as NX was not met.
func changedNothing(command []string, answer string) bool {
	switch command[0] {
	case "SET":
		if answer == "$-1\r\n" || answer == "_\r\n" { // with GET, that is the old value
			return !slices.ContainsFunc(command[3:], func(arg string) bool { return strings.EqualFold(arg, "GET") })
		}
	case "EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT", "PERSIST", "MOVE", "RENAMENX", "COPY":
		if answer == ":0\r\n" {
			return true
		}
	}
	return strings.HasPrefix(answer, "-")
}
