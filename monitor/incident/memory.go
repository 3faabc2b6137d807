package incident

import (
	"context"
	"slices"
	"time"
)

// NewMemoryDesk returns a Desk that groups and notifies with no database. It
// forgets an incident once every channel has been sent its recovery.
func NewMemoryDesk(channels []Channel, config Config) *Desk {
	channels = slices.Clone(channels)
	for i := range channels {
		channels[i].ID = int64(i + 1)
	}
	return newDesk(&memoryBackend{snapshot: snapshot{channels: channels}}, config)
}

type memoryBackend struct {
	snapshot snapshot
	lastID   int64
}

func (m *memoryBackend) commit(_ context.Context, pending backlog, from instance) (snapshot, []Incident, error) {
	now := m.now()
	m.snapshot = m.snapshot.with(pending, from, now)
	var opened []Incident
	for i := range m.snapshot.incidents {
		if incident := &m.snapshot.incidents[i]; incident.ID == 0 {
			m.lastID++
			incident.ID = m.lastID
			opened = append(opened, *incident)
		}
	}
	m.snapshot.incidents = slices.DeleteFunc(m.snapshot.incidents, func(i Incident) bool {
		return i.Closed && now.Sub(*i.ResolvedAt) > flapWindow
	})
	return m.snapshot, opened, nil
}

func (*memoryBackend) now() time.Time                { return time.Now().UTC().Truncate(time.Microsecond) }
func (*memoryBackend) isLeader(context.Context) bool { return true }
func (*memoryBackend) campaign(context.Context)      {}
