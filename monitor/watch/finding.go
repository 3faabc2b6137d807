package watch

import "time"

// Kind is what a Finding is about.
type Kind string

// The kinds of finding.
const (
	// Delete is the removal of keys before their time.
	Delete Kind = "delete"
	// Flush is the loss of all of a primary's keys to FLUSHDB, FLUSHALL or SWAPDB.
	Flush Kind = "flush"
	// Tamper is a change to a key's value or TTL by anything but SETEX.
	Tamper Kind = "tamper"
	// Blocked is an attempt at any of those that an ACL refused.
	Blocked Kind = "blocked"
	// Eviction is Redis dropping keys for want of memory.
	Eviction Kind = "eviction"
	// Blind is a period in which any of those could have gone unseen.
	Blind Kind = "blind"
)

// The causes of a Blind finding.
const (
	ConnectionLost   = "connection_lost"
	Restart          = "restart"
	Failover         = "failover"
	NotificationsOff = "notifications_off"
	// Refused means that Redis turned down the watcher's password, its
	// subscription or its canary.
	Refused = "refused"
	// NotPrimary means that the server is a replica, where expiry looks like DEL.
	NotPrimary = "not_primary"
)

// MaxKeys is the most keys that one Finding names.
const MaxKeys = 100

// A Finding is something that happened to the watched keys, once or many times
// within a moment.
type Finding struct {
	Kind Kind `json:"kind"`
	// Cause is Redis's name for the event ("del", "rename_from", "persist", and
	// "expired" for an early expiry), or the command for a Flush, a Blocked and
	// whatever a trace finds, or one of the constants for a Blind.
	Cause string `json:"cause"`
	// Node is the primary's address. Both findings of a blind period name the
	// same one, even if another has taken over in between.
	Node string `json:"node"`
	// Prefix is the watched prefix that Keys begin with. It is empty for what
	// concerns every key: a Blind, and a flush or an attempt at one.
	Prefix string `json:"prefix,omitempty"`
	// At is when it was seen; for a Blind, the last time that the watcher could see.
	At time.Time `json:"at"`
	// Count is how many times it happened.
	Count int `json:"count"`
	// Keys are the first of the keys hit, where Redis tells.
	Keys    []string `json:"keys,omitempty"`
	Callers []Caller `json:"callers,omitempty"`

	// Until ends a blind period. Each period is reported first without it, again
	// if its cause changes, and last with it.
	Until time.Time `json:"until,omitzero"`
	// Detail is what Redis or the network said about a Blind.
	Detail string `json:"detail,omitempty"`
	// Fix is the shell command that ends a Blind, if there is one.
	Fix string `json:"fix,omitempty"`
}

// A Caller is a Redis client behind a Finding. Fields that Redis did not give
// are empty.
type Caller struct {
	// Known is true if Redis recorded this client doing it. Otherwise the client
	// is a suspect: its last command was of the right sort, at the right time.
	Known   bool   `json:"known"`
	User    string `json:"user,omitempty"`
	Addr    string `json:"addr,omitempty"`
	Name    string `json:"name,omitempty"`
	Command string `json:"command,omitempty"`
}

// add counts one more occurrence.
func (f *Finding) add(key string) {
	f.Count++
	if key != "" && len(f.Keys) < MaxKeys {
		f.Keys = append(f.Keys, key)
	}
}
