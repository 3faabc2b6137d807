// Package incident groups reports of trouble into incidents, stores them, and
// notifies each channel of each incident once.
//
// Sources hand a [Report] to their instance's [Desk], which never blocks them.
// The Desk commits reports to a [Store] that all instances share. Each incident
// has a notification log, so the pending messages follow from the incidents
// themselves, and one instance, the leader, sends them. While the database is
// down, a Desk works from its last snapshot.
package incident

import "slices"

// Kind is a kind of trouble.
type Kind string

// The kinds. Blind and Unavailable are conditions, which begin and end. The
// others are events, which are counted.
const (
	Delete      Kind = "delete"      // entries were removed before their time
	Flush       Kind = "flush"       // a whole Redis database was emptied or swapped
	Tamper      Kind = "tamper"      // an entry or its TTL was changed
	Blocked     Kind = "blocked"     // an ACL refused one of the above
	Eviction    Kind = "eviction"    // Redis is short of memory
	Blind       Kind = "blind"       // the watcher cannot see
	Late        Kind = "late"        // an old version outlived its visible_by
	Drift       Kind = "drift"       // an entry differs from the database, and no batch explains it
	Unavailable Kind = "unavailable" // a server or a part of Shelflife is not doing its work
)

// The scopes of an Unavailable incident. A new condition is a scope and not a
// kind, because the first release cannot send a kind that it does not know.
const (
	ScopeDatabase     = "database"      // the database does not answer
	ScopeCustomers    = "customers"     // customers keep getting 503
	ScopeRedis        = "redis"         // Redis does not answer
	ScopeRedisReplica = "redis_replica" // an instance's Redis is a replica
	ScopeReadOnly     = "read_only"     // an instance's database is read-only
	ScopeClone        = "clone"         // a copy of the database shares the Redis
	ScopeWrites       = "writes"        // the database answers, but refuses writes
	ScopeJobs         = "jobs"          // a background job makes no progress
	ScopeSettings     = "settings"      // an instance cannot read its settings
	ScopeLink         = "link"          // the link cannot use the shop's database
	ScopeLinkBehind   = "link_behind"   // a read or a write of the link is overdue
	ScopeLinkWaiting  = "link_waiting"  // an outside write or a draft of the link needs a person
)

// Kinds returns every Kind.
func Kinds() []Kind {
	return []Kind{Delete, Flush, Tamper, Blocked, Eviction, Blind, Late, Drift, Unavailable}
}

// IsCondition reports whether the trouble lasts, rather than happens.
func (k Kind) IsCondition() bool { return k == Blind || k == Unavailable }

// HasCaller reports whether some Redis client is behind the trouble.
func (k Kind) HasCaller() bool { return k == Delete || k == Flush || k == Tamper || k == Blocked }

// seenByAll reports whether every instance sees the same events, so that their
// counts must not be added up. The others come from jobs that take turns.
func (k Kind) seenByAll() bool { return k != Late && k != Drift }

// Severity is how urgent a Kind is.
type Severity string

// The severities.
const (
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

// Severities returns every Severity, least urgent first.
func Severities() []Severity { return []Severity{Info, Warning, Critical} }

// Severity returns how urgent the kind is.
func (k Kind) Severity() Severity {
	switch k {
	case Delete, Flush, Late, Unavailable:
		return Critical
	case Eviction:
		return Info
	default:
		return Warning
	}
}

// Severity returns how urgent the incident is. A link that waits for a decision
// is no outage, and should wake nobody.
func (i Incident) Severity() Severity {
	if i.Kind == Unavailable && i.Scope == ScopeLinkWaiting {
		return Warning
	}
	return i.Kind.Severity()
}

func (s Severity) rank() int { return slices.Index(Severities(), s) }
