package incident

import (
	"slices"
	"time"

	"github.com/shelflife/shelflife/monitor/notify"
)

// News is what a message says of an incident.
type News string

// The news.
const (
	Opened    News = "opened"
	Updated   News = "updated"
	Repeated  News = "repeated" // nothing new, to keep an alert firing in Alertmanager
	Recovered News = "recovered"
	Tested    News = "test" // about no incident
)

const (
	// groupWait delays the first message, so that it has a burst's size and suspects.
	groupWait = 2 * time.Second
	// UpdateEvery is the least time between two messages on a growing incident.
	UpdateEvery = 15 * time.Minute
	// GiveUpAfter is how long after its end an incident waits for a dead receiver.
	GiveUpAfter = 72 * time.Hour
)

// A notification is an entry of the notification log: the last message that a
// channel accepted about an incident.
type notification struct {
	News  News      `json:"news"`
	At    time.Time `json:"at"`
	Count int64     `json:"count"`
	// Seq numbers the messages, so that each has an id that survives a crash.
	Seq int `json:"seq"`
}

// next returns the message that a channel is to get next, and from when.
func (b snapshot) next(incident *Incident, channel Channel) (news News, due time.Time, owed bool) {
	if channel.Paused {
		return "", due, false
	}
	last, ended := incident.Told[channel.ID], incident.ResolvedAt
	isNew := last.News == "" || (last.News == Recovered && (ended == nil || incident.Count > last.Count))
	switch {
	case isNew:
		due = b.afterSilence(incident.Kind, incident.FirstAt.Add(groupWait))
		missed := ended != nil && (ended.Before(channel.Since) || ended.Before(b.silencedUntil(incident.Kind)))
		return Opened, due, !missed && incident.Kind.Severity().rank() >= channel.MinSeverity.rank()
	case last.News == Recovered:
		return "", due, false
	case ended != nil:
		return Recovered, recoveryDue(incident, channel, last), true
	case channel.Target.Kind == notify.Alertmanager:
		return Repeated, last.At.Add(notify.AlertmanagerRepeat), true
	}
	grew := incident.Count > last.Count && incident.State() == Open
	return Updated, b.afterSilence(incident.Kind, last.At.Add(UpdateEvery)), grew
}

func recoveryDue(incident *Incident, channel Channel, last notification) time.Time {
	ended := *incident.ResolvedAt
	if channel.Target.Kind == notify.Alertmanager && last.At.After(ended) {
		// The alert was sent only after it had ended. Resolved at once, it would end
		// within Alertmanager's group_wait and reach nobody.
		return last.At.Add(notify.AlertmanagerRepeat)
	}
	if incident.Kind.IsCondition() {
		// A flapping condition waits longer for its recovery message.
		return ended.Add(min(time.Duration(incident.Count)*5*time.Second, flapWindow))
	}
	return ended
}

func (b snapshot) silencedUntil(kind Kind) time.Time {
	if i := slices.IndexFunc(b.silences, func(s Silence) bool { return s.Kind == kind }); i >= 0 {
		return b.silences[i].EndsAt
	}
	return time.Time{}
}

func (b snapshot) afterSilence(kind Kind, due time.Time) time.Time {
	if until := b.silencedUntil(kind); until.After(due) {
		return until
	}
	return due
}

// A dueMessage is a message that a channel should get now.
type dueMessage struct {
	incident Incident
	news     News
}

// due returns what a channel should get now: most severe first, then oldest.
func (b snapshot) due(channel Channel, now time.Time) []dueMessage {
	var messages []dueMessage
	for _, incident := range b.incidents {
		if news, due, owed := b.next(&incident, channel); owed && !incident.Closed && !due.After(now) {
			messages = append(messages, dueMessage{incident, news})
		}
	}
	slices.SortStableFunc(messages, func(x, y dueMessage) int {
		return y.incident.Kind.Severity().rank() - x.incident.Kind.Severity().rank()
	})
	return messages
}
