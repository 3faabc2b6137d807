package incident

import (
	"context"
	"slices"
	"time"
)

// NewMemoryDesk returns a Desk that groups and notifies with no database. It
// forgets an incident once every channel has heard of its end.
func NewMemoryDesk(channels []Channel, config Config) *Desk {
	channels = slices.Clone(channels)
	for i := range channels {
		channels[i].ID = int64(i + 1)
	}
	return newDesk(&memoryLedger{book: book{channels: channels}}, config)
}

type memoryLedger struct {
	book   book
	lastID int64
}

func (m *memoryLedger) commit(_ context.Context, heard backlog, from reporter) (book, []Incident, error) {
	now := m.now()
	m.book = m.book.with(heard, from, now)
	var opened []Incident
	for i := range m.book.incidents {
		if incident := &m.book.incidents[i]; incident.ID == 0 {
			m.lastID++
			incident.ID = m.lastID
			opened = append(opened, *incident)
		}
	}
	m.book.incidents = slices.DeleteFunc(m.book.incidents, func(i Incident) bool {
		return i.Closed && now.Sub(*i.ResolvedAt) > relapse
	})
	return m.book, opened, nil
}

func (*memoryLedger) now() time.Time                { return time.Now().UTC().Truncate(time.Microsecond) }
func (*memoryLedger) maySpeak(context.Context) bool { return true }
func (*memoryLedger) campaign(context.Context)      {}
