package incident

import (
	"cmp"
	"maps"
	"time"
)

const (
	// Quiet is how long events must stay away for their incident to end. It is
	// longer than an entry lives by default, so the cache has healed by then.
	Quiet = 5 * time.Minute
	// flapWindow is how soon a condition must return to count as the same incident.
	flapWindow = time.Minute
	// An instance confirms each firing condition every heartbeatEvery. After
	// heartbeatTimeout without that, the instance is taken to have died.
	heartbeatEvery   = 10 * time.Second
	heartbeatTimeout = 3 * heartbeatEvery
)

// Incident is one burst of events, or one period of a condition.
type Incident struct {
	ID   int64
	Kind Kind
	// Scope tells incidents of one kind apart. For events it is another team's
	// prefix, or empty.
	Scope string
	// Prefix begins the keys concerned. It is empty if the trouble concerns all.
	Prefix string `gorm:"column:key_prefix"`
	// Count is the number of events, or how often the condition began.
	Count           int64
	FirstAt, LastAt time.Time
	Evidence

	// AcknowledgedAt is cleared when Count grows much larger than
	// AcknowledgedCount. AcknowledgedBy stays.
	AcknowledgedAt    *time.Time
	AcknowledgedBy    string
	AcknowledgedCount int64
	ResolvedAt        *time.Time
	// ResolvedBy is empty if the incident ended by itself.
	ResolvedBy string

	// Trace is the latest trace that was started from this incident.
	Trace Trace `gorm:"serializer:json"`

	// Witnesses holds each reporting instance's own count.
	Witnesses map[string]tally `gorm:"serializer:json"`
	// Told is the notification log: the last message that each channel accepted.
	Told map[int64]notification `gorm:"serializer:json"`
	// Closed is set once it is resolved and no message about it is pending.
	Closed bool
}

// State is where an incident stands.
type State string

// The states.
const (
	Open         State = "open"
	Acknowledged State = "acknowledged"
	Resolved     State = "resolved"
)

// State returns where the incident stands.
func (i Incident) State() State {
	switch {
	case i.ResolvedAt != nil:
		return Resolved
	case i.AcknowledgedAt != nil:
		return Acknowledged
	}
	return Open
}

// Unseen reports whether the incident holds anything that nobody has
// acknowledged, such as more deletes since.
func (i Incident) Unseen() bool {
	if i.State() == Acknowledged {
		return !i.Kind.IsCondition() && i.LastAt.After(*i.AcknowledgedAt)
	}
	return i.State() == Open
}

// A tally is what one instance has reported of an incident.
type tally struct {
	Count int64     `json:"count"`
	At    time.Time `json:"at"`
	// Holds is set while the instance sees the condition.
	Holds bool `json:"holds,omitempty"`
	// Seq is the last observation merged, and SeqCount its count at the time. If a
	// commit times out but succeeds, the observation comes again, perhaps larger.
	Seq      int64 `json:"seq"`
	SeqCount int64 `json:"seq_count"`
}

// An instance is one run of one process.
type instance struct {
	id      string
	started time.Time
}

// covers reports whether an observation belongs to this incident.
func (i *Incident) covers(o observation) bool {
	if i.group() != o.group || o.last.Add(Quiet).Before(i.FirstAt) {
		return false
	}
	if i.Kind.IsCondition() {
		return i.ResolvedAt == nil || o.first.Before(i.ResolvedAt.Add(flapWindow))
	}
	if i.ResolvedAt != nil {
		return !o.first.After(*i.ResolvedAt)
	}
	return !o.first.After(i.endsAt())
}

// merge adds an observation. It is idempotent.
func (i *Incident) merge(o observation, from instance) {
	i.add(o.evidence)
	i.Prefix = cmp.Or(i.Prefix, o.prefix) // the first release opens incidents without one
	own, known := i.Witnesses[from.id]
	if o.count == 0 || o.seq < own.Seq {
		return
	}
	if !known {
		own.Count = i.countBefore(from.started)
	}
	added := o.count
	if o.seq == own.Seq {
		added -= own.SeqCount
	}
	own = tally{Count: own.Count + added, At: o.last, Holds: o.firing, Seq: o.seq, SeqCount: o.count}
	maps.DeleteFunc(i.Witnesses, func(_ string, t tally) bool { return o.last.Sub(t.At) > time.Hour })
	i.Witnesses[from.id] = own

	if i.Kind.seenByAll() {
		i.growTo(max(i.Count, own.Count))
	} else {
		i.growTo(i.Count + added)
	}
	if o.first.Before(i.FirstAt) {
		i.FirstAt = o.first
	}
	if o.last.After(i.LastAt) {
		i.LastAt = o.last
	}
	if i.ResolvedAt != nil && (o.firing || o.last.After(*i.ResolvedAt)) {
		i.ResolvedAt, i.ResolvedBy, i.Closed = nil, "", false
	}
}

// growTo raises the count, and withdraws an acknowledgement that it has outgrown.
func (i *Incident) growTo(count int64) {
	if i.AcknowledgedAt != nil && !i.Kind.IsCondition() {
		// The first release acknowledges without recording the count.
		i.AcknowledgedCount = cmp.Or(i.AcknowledgedCount, i.Count)
		if muchLarger(count, i.AcknowledgedCount) {
			i.AcknowledgedAt, i.AcknowledgedCount = nil, 0
		}
	}
	i.Count = count
}

// muchLarger reports whether a count of events has grown so far that what
// people were told of it no longer holds.
func muchLarger(now, before int64) bool {
	added := now - before
	return added >= 20 && now >= 10*before || added >= 1000 && now >= 2*before
}

// countBefore returns how many events an instance that started at t has missed.
func (i *Incident) countBefore(t time.Time) int64 {
	var count int64
	for _, seen := range i.Witnesses {
		if seen.At.Before(t) {
			count = max(count, seen.Count)
		}
	}
	return count
}

// endsAt is when the incident is over, unless more is reported.
func (i *Incident) endsAt() time.Time {
	end := i.LastAt
	if !i.Kind.IsCondition() {
		end = end.Add(Quiet)
	}
	if i.HealsBy.After(end) {
		end = i.HealsBy
	}
	for _, seen := range i.Witnesses {
		if expiry := seen.At.Add(heartbeatTimeout); seen.Holds && expiry.After(end) {
			end = expiry
		}
	}
	return end
}

// A group is the key by which reports are grouped. It has at most one open incident.
type group struct {
	kind  Kind
	scope string
}

var redisDown = group{Unavailable, ScopeRedis}

func (i *Incident) group() group { return group{i.Kind, i.Scope} }

// clone returns a copy that may be changed. Evidence never writes in place.
func (i Incident) clone() Incident {
	i.Witnesses, i.Told = maps.Clone(i.Witnesses), maps.Clone(i.Told)
	return i
}
