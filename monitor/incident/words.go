package incident

import "github.com/shelflife/shelflife/internal/i18n"

// The scopes of an Unavailable incident.
const (
	ScopeDatabase  = "database"  // the database does not answer
	ScopeCustomers = "customers" // customers keep getting 503
)

// Label names the severity.
func (s Severity) Label() i18n.Text {
	return map[Severity]i18n.Text{Info: "Notice", Warning: "Warning", Critical: "Critical"}[s]
}

// Label names the kind.
func (k Kind) Label() i18n.Text { return k.words().label }

// Headline says in a few words what happened.
func (i Incident) Headline(p i18n.Printer) string {
	if i.Kind.IsCondition() {
		return p.Sprintf(i.words().headline)
	}
	return p.Sprintf(i.words().headline, i.Count)
}

// Effect says what the incident means for customers.
func (i Incident) Effect() i18n.Text { return i.words().effect }

// Steps says what to do, in order.
func (i Incident) Steps() []i18n.Text { return i.words().steps }

type words struct {
	label    i18n.Text
	headline i18n.Text // takes the count, except for a condition
	effect   i18n.Text
	steps    []i18n.Text
}

func (i Incident) words() words {
	w := i.Kind.words()
	switch {
	case i.group() == group{Unavailable, ScopeCustomers}:
		w.headline = "Customers are being turned away"
		w.effect = "Requests for products that are not cached get 503, because the database cannot keep up."
		w.steps = []i18n.Text{
			"Look for a delete, a flush or a Redis outage that began at the same time, and stop its cause.",
			"Check the database for slow queries and locks.",
			"Do not restart or flush anything: the cache refills by itself as the database answers.",
		}
	case i.Detail.Text == seenNotificationsOff:
		w.steps = []i18n.Text{
			"Switch keyspace notifications on with the command below, or in the provider's console.",
			"Put the setting in Redis's configuration too, or a restart will undo it.",
		}
	case i.Detail.Text == seenConnectionLost:
		w.effect = "If Redis is down, every read goes to the database, and customers may wait or be turned away. Deletes and tampering go unnoticed."
		w.steps = []i18n.Text{
			"Check the Redis server and the network to it, and watch the database's load.",
			"Leave Shelflife running: it serves from the database, and reconnects by itself.",
		}
	case i.Detail.Text == seenRestart, i.Detail.Text == seenFailover:
		w.effect = "More reads may reach the database, and recent edits may show as late as their ceiling. Deletes in the gap went unnoticed."
		w.steps = []i18n.Text{
			"If this was not planned, find the cause in Redis's log. Shelflife carries on by itself.",
			"Run “shelflife doctor”: Redis forgets users and settings that are not in its files.",
		}
	}
	return w
}

const (
	stepForbid   i18n.Text = "Give other teams the Redis user that “shelflife acl” prints, so that Redis refuses this in future."
	stepUseEdits i18n.Text = "If they wanted a change to show sooner, point them to “Publish now”."
)

func (k Kind) words() words {
	return map[Kind]words{
		Delete: {
			label: "Early delete", headline: "%d cache entries were deleted early",
			effect: "Customers get correct data, but readers of these entries fall through to the database at once, and may wait or be turned away.",
			steps:  []i18n.Text{"Find the caller and stop it. The entries refill by themselves.", stepUseEdits, stepForbid},
		},
		Flush: {
			label: "Flush", headline: "The cache was emptied %d times",
			effect: "Every read goes to the database until the cache refills. Customers may wait or be turned away.",
			steps: []i18n.Text{
				"Watch the database's load, and restart nothing: the cache refills by itself.",
				"Find who ran FLUSHDB, FLUSHALL or SWAPDB, and stop them from running it again.", stepForbid,
			},
		},
		Tamper: {
			label: "Tampering", headline: "%d cache entries were tampered with",
			effect: "Customers may get wrong data, or old data for longer than was promised.",
			steps: []i18n.Text{
				"Find the caller and stop it from writing these keys or changing their TTLs.",
				"Do not delete the keys. An entry that is damaged, or has an impossible TTL, is overwritten at its next read.", stepForbid,
			},
		},
		Blocked: {
			label: "Blocked attempt", headline: "Redis refused %d attempts to change the cache",
			effect: "None: Redis refused, and the cache is intact.",
			steps:  []i18n.Text{"Ask the caller's owner to remove the call, which is failing on their side.", stepUseEdits},
		},
		Eviction: {
			label: "Eviction", headline: "Redis evicted %d cache entries to free memory",
			effect: "Customers get correct data, but more reads reach the database.",
			steps:  []i18n.Text{"Raise maxmemory in Redis, or find what else is filling it.", "If memory must stay as it is, shorten the TTL."},
		},
		Blind: {
			label: "Blind watcher", headline: "The watcher is blind",
			effect: "None by itself, but deletes and tampering go unnoticed while it lasts.",
			steps:  []i18n.Text{"Run “shelflife doctor”, which checks the watcher's address and account, and prints the fix."},
		},
		Late: {
			label: "Late change", headline: "%d products showed an old version after the promised time",
			effect: "Customers may still see an old price, although staff were told that the new one is live.",
			steps: []i18n.Text{
				"Open the batch and choose “Publish now”.",
				"Look for tampering, a Redis failover or a restart at about the same time.",
			},
		},
		Drift: {
			label: "Drift", headline: "%d cache entries differ from the database",
			effect: "Customers may see data that is not in the database, until these entries expire. A value that Shelflife did not write is never served.",
			steps: []i18n.Text{
				"Find what changed these products outside Shelflife: a SQL script, or another writer to Redis.",
				"Do not delete the keys. They heal by themselves when they expire.",
				"Move that job to the admin API, so that its changes get a history and a promise.",
			},
		},
		Unavailable: {
			label: "Unavailable", headline: "The database does not answer",
			effect: "Customers get cached products until those expire, then 503. Nothing can be edited.",
			steps: []i18n.Text{
				"Check the database server and the network to it.",
				"Leave Shelflife and Redis running: the cache is all that serves customers, and they reconnect by themselves.",
			},
		},
	}[k]
}
