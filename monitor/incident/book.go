package incident

import (
	"slices"
	"time"
)

// A book is all that decides who is owed which message. The same rules run on
// one inside a database transaction, and on one that exists only in memory.
type book struct {
	// incidents holds at least those that are not closed, oldest first.
	incidents []Incident
	channels  []Channel
	silences  []Silence
}

// with returns a copy of the book that has taken in a backlog, as of now.
func (b book) with(heard backlog, from reporter, now time.Time) book {
	b.incidents = slices.Clone(b.incidents)
	for i, incident := range b.incidents {
		b.incidents[i] = incident.clone()
	}
	for _, n := range heard.notes {
		b.file(n, from)
	}
	for _, r := range heard.receipts {
		incident := b.subjectOf(r)
		if incident != nil && r.delivery.Error == "" && r.told.At.After(incident.Told[r.delivery.ChannelID].At) {
			incident.Told[r.delivery.ChannelID] = r.told
		}
	}
	for i := range b.incidents {
		b.settle(&b.incidents[i], now)
	}
	return b
}

// file adds a note to its incident, which it opens if there is none.
func (b *book) file(n note, from reporter) {
	for i := range slices.Backward(b.incidents) {
		if b.incidents[i].covers(n) {
			b.incidents[i].absorb(n, from)
			return
		}
	}
	if n.count > 0 {
		opened := Incident{
			Kind: n.kind, Scope: n.scope, FirstAt: n.first,
			Witnesses: map[string]witness{}, Told: map[int64]told{},
		}
		opened.absorb(n, from)
		b.incidents = append(b.incidents, opened)
	}
}

// subjectOf returns the incident that a message was about, or nil.
func (b book) subjectOf(r receipt) *Incident {
	for i, incident := range slices.Backward(b.incidents) {
		if incident.group() == r.group && !incident.FirstAt.After(r.firstAt) {
			return &b.incidents[i]
		}
	}
	return nil
}

// settle resolves an incident that is over, and closes one that all have heard of.
func (b book) settle(incident *Incident, now time.Time) {
	if end := incident.endsAt(); incident.ResolvedAt == nil && !end.After(now) {
		incident.ResolvedAt = &end
	}
	if incident.ResolvedAt == nil || incident.Closed {
		return
	}
	incident.Closed = now.Sub(*incident.ResolvedAt) > GiveUpAfter ||
		!slices.ContainsFunc(b.channels, func(channel Channel) bool {
			_, _, owed := b.next(incident, channel)
			return owed
		})
}

// active returns the incidents that are not resolved: most severe first, then latest.
func (b book) active() []Incident {
	active := slices.DeleteFunc(slices.Clone(b.incidents), func(i Incident) bool { return i.ResolvedAt != nil })
	slices.Reverse(active)
	slices.SortStableFunc(active, func(x, y Incident) int { return y.Kind.Severity().rank() - x.Kind.Severity().rank() })
	return active
}
