package incident

import (
	"slices"
	"time"
)

// A snapshot holds the incidents, channels and silences that routing needs. The
// same rules apply to it inside a database transaction and in memory.
type snapshot struct {
	// incidents holds at least those that are not closed, oldest first.
	incidents []Incident
	channels  []Channel
	silences  []Silence
}

// with returns a copy of the snapshot with a backlog applied, as of now.
func (s snapshot) with(pending backlog, from instance, now time.Time) snapshot {
	s.incidents = slices.Clone(s.incidents)
	for i, incident := range s.incidents {
		s.incidents[i] = incident.clone()
	}
	for _, o := range pending.observations {
		s.record(o, from)
	}
	for _, r := range pending.results {
		incident := s.incidentOf(r)
		if incident != nil && r.delivery.Error == "" && r.notification.At.After(incident.Told[r.delivery.ChannelID].At) {
			incident.Told[r.delivery.ChannelID] = r.notification
		}
	}
	for i := range s.incidents {
		s.advance(&s.incidents[i], now)
	}
	return s
}

// record adds an observation to its incident, which it opens if there is none.
func (s *snapshot) record(o observation, from instance) {
	for i := range slices.Backward(s.incidents) {
		if s.incidents[i].covers(o) {
			s.incidents[i].merge(o, from)
			return
		}
	}
	if o.count > 0 {
		opened := Incident{
			Kind: o.kind, Scope: o.scope, Prefix: o.prefix, FirstAt: o.first,
			Witnesses: map[string]tally{}, Told: map[int64]notification{},
		}
		opened.merge(o, from)
		s.incidents = append(s.incidents, opened)
	}
}

// incidentOf returns the incident that a message was about, or nil.
func (s snapshot) incidentOf(r sendResult) *Incident {
	for i, incident := range slices.Backward(s.incidents) {
		if incident.group() == r.group && !incident.FirstAt.After(r.firstAt) {
			return &s.incidents[i]
		}
	}
	return nil
}

// advance resolves an incident that is over, and closes it once no message is pending.
func (s snapshot) advance(incident *Incident, now time.Time) {
	if end := incident.endsAt(); incident.ResolvedAt == nil && !end.After(now) {
		incident.ResolvedAt = &end
	}
	if incident.ResolvedAt == nil || incident.Closed {
		return
	}
	incident.Closed = now.Sub(*incident.ResolvedAt) > GiveUpAfter ||
		!slices.ContainsFunc(s.channels, func(channel Channel) bool { return s.nextMessage(incident, channel) != "" })
}

// active returns the incidents that are not resolved: most severe first, then latest.
func (s snapshot) active() []Incident {
	active := slices.DeleteFunc(slices.Clone(s.incidents), func(i Incident) bool { return i.ResolvedAt != nil })
	slices.Reverse(active)
	slices.SortStableFunc(active, func(x, y Incident) int { return y.Severity().rank() - x.Severity().rank() })
	return active
}
