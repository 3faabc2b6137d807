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
	// UpdateEvery is the least time between two messages on a growing incident.
	UpdateEvery = 15 * time.Minute
	// escalateEvery replaces UpdateEvery while a burst keeps growing much larger.
	escalateEvery = time.Minute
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

// nextMessage returns the message that a channel is to get next, or "" for none.
func (s snapshot) nextMessage(incident *Incident, channel Channel) News {
	last, ended := incident.Told[channel.ID], incident.ResolvedAt != nil
	switch {
	case channel.Paused:
	case last.News == "", last.News == Recovered && (!ended || incident.Count > last.Count):
		if s.routes(incident, channel) {
			return Opened
		}
	case last.News == Recovered:
	case ended:
		return Recovered
	case channel.Target.Kind == notify.Alertmanager:
		return Repeated
	case incident.Count > last.Count && incident.State() == Open:
		return Updated
	}
	return ""
}

// routes reports whether a channel is to get an incident's first message.
func (s snapshot) routes(incident *Incident, channel Channel) bool {
	ended := incident.ResolvedAt
	missed := ended != nil && (ended.Before(channel.Since) || ended.Before(s.silencedUntil(incident.Kind)))
	return !missed && !incident.InhibitedBy(s.incidents) &&
		incident.Severity().rank() >= channel.MinSeverity.rank() && channel.Prefixes.admit(incident.Prefix)
}

// InhibitedBy reports whether one of others explains the incident, which then
// needs no alert of its own: a watcher cannot see a Redis that is down.
func (i Incident) InhibitedBy(others []Incident) bool {
	return i.Kind == Blind && slices.ContainsFunc(others, func(other Incident) bool {
		return other.group() == redisDown && other.ResolvedAt == nil
	})
}

// dueAt returns from when a pending message may be sent.
func (s snapshot) dueAt(incident *Incident, channel Channel, news News, waits timing) time.Time {
	last := incident.Told[channel.ID]
	switch {
	case news == Recovered:
		return recoveryDue(incident, channel, waits)
	case news == Repeated:
		return last.At.Add(notify.AlertmanagerRepeat)
	case news == Opened && incident.Detail.Code() == "redis_connection_lost":
		return s.afterSilence(incident.Kind, incident.FirstAt.Add(waits.inhibitWait))
	case news == Opened:
		return s.afterSilence(incident.Kind, incident.FirstAt.Add(waits.groupWait))
	case incident.hasOutgrown(last):
		burstOver := incident.LastAt.Add(waits.groupWait)
		return s.afterSilence(incident.Kind, slices.MinFunc([]time.Time{burstOver, last.At.Add(escalateEvery)}, time.Time.Compare))
	}
	return s.afterSilence(incident.Kind, last.At.Add(UpdateEvery))
}

func (i *Incident) hasOutgrown(last notification) bool {
	return !i.Kind.IsCondition() && muchLarger(i.Count, last.Count)
}

func recoveryDue(incident *Incident, channel Channel, waits timing) time.Time {
	last, ended := incident.Told[channel.ID], *incident.ResolvedAt
	if channel.Target.Kind == notify.Alertmanager && last.At.After(ended) {
		// The alert was sent only after it had ended. Resolved at once, it would end
		// within Alertmanager's group_wait and reach nobody.
		return last.At.Add(notify.AlertmanagerRepeat)
	}
	if incident.Kind.IsCondition() {
		// A flapping condition waits longer for its recovery message.
		return ended.Add(min(time.Duration(incident.Count)*waits.recoveryWait, flapWindow))
	}
	return ended
}

func (s snapshot) silencedUntil(kind Kind) time.Time {
	if i := slices.IndexFunc(s.silences, func(silence Silence) bool { return silence.Kind == kind }); i >= 0 {
		return s.silences[i].EndsAt
	}
	return time.Time{}
}

func (s snapshot) afterSilence(kind Kind, due time.Time) time.Time {
	if until := s.silencedUntil(kind); until.After(due) {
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
func (s snapshot) due(channel Channel, now time.Time, waits timing) []dueMessage {
	var messages []dueMessage
	for _, incident := range s.incidents {
		news := s.nextMessage(&incident, channel)
		if news != "" && !incident.Closed && !s.dueAt(&incident, channel, news, waits).After(now) {
			messages = append(messages, dueMessage{incident, news})
		}
	}
	slices.SortStableFunc(messages, func(x, y dueMessage) int {
		return y.incident.Severity().rank() - x.incident.Severity().rank()
	})
	return messages
}
