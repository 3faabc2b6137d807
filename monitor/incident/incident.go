package incident

import (
	"maps"
	"time"
)

const (
	// Quiet is how long events must stay away for their incident to end. It is
	// longer than an entry lives by default, so the cache has healed by then.
	Quiet = 5 * time.Minute
	// relapse is how soon a condition must return to count as the same incident.
	relapse = time.Minute
	// An instance repeats every renewal that a condition holds. After lapse
	// without a word, it is taken to have died.
	renewal = 10 * time.Second
	lapse   = 3 * renewal
)

// Incident is one burst of events, or one spell of a condition.
type Incident struct {
	ID    int64
	Kind  Kind
	Scope string
	// Count is the number of events, or how often the condition began.
	Count           int64
	FirstAt, LastAt time.Time
	Evidence

	AcknowledgedAt *time.Time
	AcknowledgedBy string
	ResolvedAt     *time.Time
	// ResolvedBy is empty if the incident ended by itself.
	ResolvedBy string

	// Trace is the latest trace that was started from this incident.
	Trace Trace `gorm:"serializer:json"`

	// Witnesses holds each reporting instance's own account.
	Witnesses map[string]witness `gorm:"serializer:json"`
	// Told holds the last message that each channel accepted.
	Told map[int64]told `gorm:"serializer:json"`
	// Closed is set once it is resolved and no channel is owed a message.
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

// A witness is one instance's account of an incident.
type witness struct {
	Count int64     `json:"count"`
	At    time.Time `json:"at"`
	// Holds is set while the instance sees the condition.
	Holds bool `json:"holds,omitempty"`
	// Seq is the last note taken in, and SeqCount its count at the time. A note
	// comes again, perhaps grown, when a commit's outcome was lost.
	Seq      int64 `json:"seq"`
	SeqCount int64 `json:"seq_count"`
}

// reporter is one run of one instance.
type reporter struct {
	id      string
	started time.Time
}

// covers reports whether a note belongs to this incident.
func (i *Incident) covers(n note) bool {
	if i.group() != n.group || n.last.Add(Quiet).Before(i.FirstAt) {
		return false
	}
	if i.Kind.IsCondition() {
		return i.ResolvedAt == nil || n.first.Before(i.ResolvedAt.Add(relapse))
	}
	if i.ResolvedAt != nil {
		return !n.first.After(*i.ResolvedAt)
	}
	return !n.first.After(i.endsAt())
}

// absorb takes in a note. Taking it in again changes nothing.
func (i *Incident) absorb(n note, from reporter) {
	i.add(n.evidence)
	account, known := i.Witnesses[from.id]
	if n.count == 0 || n.seq < account.Seq {
		return
	}
	if !known {
		account.Count = i.countBefore(from.started)
	}
	added := n.count
	if n.seq == account.Seq {
		added -= account.SeqCount
	}
	account = witness{Count: account.Count + added, At: n.last, Holds: n.holds, Seq: n.seq, SeqCount: n.count}
	maps.DeleteFunc(i.Witnesses, func(_ string, w witness) bool { return n.last.Sub(w.At) > time.Hour })
	i.Witnesses[from.id] = account

	if i.Kind.seenByAll() {
		i.Count = max(i.Count, account.Count)
	} else {
		i.Count += added
	}
	if n.first.Before(i.FirstAt) {
		i.FirstAt = n.first
	}
	if n.last.After(i.LastAt) {
		i.LastAt = n.last
	}
	if i.ResolvedAt != nil && (n.holds || n.last.After(*i.ResolvedAt)) {
		i.ResolvedAt, i.ResolvedBy, i.Closed = nil, "", false
	}
}

// countBefore is what an instance that started at t cannot have seen.
func (i *Incident) countBefore(t time.Time) int64 {
	var count int64
	for _, account := range i.Witnesses {
		if account.At.Before(t) {
			count = max(count, account.Count)
		}
	}
	return count
}

// endsAt is when the incident is over, unless more is heard of it.
func (i *Incident) endsAt() time.Time {
	end := i.LastAt
	if !i.Kind.IsCondition() {
		end = end.Add(Quiet)
	}
	if i.HealsBy.After(end) {
		end = i.HealsBy
	}
	for _, account := range i.Witnesses {
		if lapses := account.At.Add(lapse); account.Holds && lapses.After(end) {
			end = lapses
		}
	}
	return end
}

// A group is the trouble that at most one open incident stands for.
type group struct {
	kind  Kind
	scope string
}

func (i *Incident) group() group { return group{i.Kind, i.Scope} }

// clone returns a copy that may be changed. Evidence never writes in place.
func (i Incident) clone() Incident {
	i.Witnesses, i.Told = maps.Clone(i.Witnesses), maps.Clone(i.Told)
	return i
}
