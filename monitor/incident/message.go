package incident

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/notify"
)

// A message names only the first few keys and callers. The console has the rest.
const namedInMessage = 3

// compose writes a message in the channel's language.
func (c Config) compose(m dueMessage, channel Channel, seq int) notify.Message {
	p, incident := c.Translations.Printer(channel.Lang), m.incident
	identity := sha256.Sum256(fmt.Append(nil,
		c.Deployment, channel.ID, incident.group(), incident.FirstAt.UnixMicro(), seq, m.news))
	message := notify.Message{
		ID:       fmt.Sprintf("msg_%x", identity[:16]),
		Lines:    c.describe(p, m),
		Link:     c.link("/incidents"),
		Event:    "incident." + string(m.news),
		Data:     c.data(new(incident.Summary())),
		Labels:   c.labels("ShelflifeIncident", incident.Severity()),
		StartsAt: incident.FirstAt,
	}
	message.Labels["kind"] = string(incident.Kind)
	if incident.Scope != "" {
		message.Labels["scope"] = incident.Scope
	}
	if incident.ID != 0 {
		message.Link = c.link(fmt.Sprint("/incidents/", incident.ID))
	}
	status := incident.Severity().Label()
	switch m.news {
	case Updated:
		if status = "Still going on"; incident.hasOutgrown(incident.Told[channel.ID]) {
			status = "Much larger now"
		}
	case Recovered:
		status, message.EndsAt = "Recovered", *incident.ResolvedAt
	default:
	}
	message.Title = c.title(p, status, incident.Headline(p))
	return message
}

// describe puts first what the person on call needs first.
func (c Config) describe(p i18n.Printer, m dueMessage) []notify.Line {
	var lines []notify.Line
	say := func(text i18n.Text, value string) {
		if value != "" {
			lines = append(lines, notify.Line{Text: p.Sprintf(text, value)})
		}
	}
	incident := m.incident
	if m.news == Recovered {
		say("Effect on customers: %s", p.Sprintf("None any more."))
		say("Resolved by: %s", incident.ResolvedBy)
	} else {
		say("Effect on customers: %s", p.Sprintf(incident.Effect()))
		say("Do first: %s", p.Sprintf(incident.Steps()[0]))
		if incident.Fix != "" && incident.ResolvedAt == nil {
			lines = append(lines, notify.Line{Text: p.Sprintf("Run: %s", incident.Fix), Verbatim: true})
		}
		say("Heals by: %s", c.clock(incident.HealsBy))
	}
	say("Began: %s", c.clock(incident.FirstAt))
	if incident.ResolvedAt != nil {
		say("Ended: %s", c.clock(*incident.ResolvedAt))
	}
	say("Seen: %s", p.Say(incident.Seen()))
	for _, caller := range incident.Callers[:min(len(incident.Callers), namedInMessage)] {
		if caller.Known {
			say("Caller (known): %s", caller.String())
		} else if !incident.Callers[0].Known {
			say("Suspect (not certain): %s", caller.String())
		}
	}
	if !incident.Kind.IsCondition() {
		say("Key prefix: %s", incident.Prefix)
	}
	keys := incident.Keys
	if len(keys) > namedInMessage {
		keys = append(keys[:namedInMessage:namedInMessage], "…")
	}
	say("Keys: %s", strings.Join(keys, ", "))
	return lines
}

func (c Config) composeTest(channel Channel, actor string, now time.Time) notify.Message {
	p := c.Translations.Printer(channel.Lang)
	return notify.Message{
		ID:       "msg_" + strings.ToLower(rand.Text()),
		Title:    c.title(p, "Test", p.Sprintf("This channel works")),
		Lines:    []notify.Line{{Text: p.Sprintf("%s sent this test. Nothing is wrong, and there is nothing to do.", actor)}},
		Link:     c.link("/channels"),
		Event:    string(Tested),
		Data:     c.data(nil),
		Labels:   c.labels("ShelflifeTest", channel.MinSeverity),
		StartsAt: now,
		EndsAt:   now.Add(2 * notify.AlertmanagerRepeat),
	}
}

// title always holds the word Shelflife, for robots that demand a keyword.
func (c Config) title(p i18n.Printer, status i18n.Text, headline string) string {
	return fmt.Sprintf("[%s] Shelflife %s: %s", p.Sprintf(status), c.Deployment, headline)
}

func (c Config) labels(name string, severity Severity) map[string]string {
	return map[string]string{"alertname": name, "deployment": c.Deployment, "severity": string(severity)}
}

func (c Config) data(incident *Summary) json.RawMessage {
	data, _ := json.Marshal(struct { //nolint:errchkjson // Only a year past 9999 could fail.
		Deployment string   `json:"deployment"`
		Incident   *Summary `json:"incident,omitempty"`
	}{c.Deployment, incident})
	return data
}

func (c Config) link(path string) string {
	if c.ConsoleURL == "" {
		return ""
	}
	return strings.TrimSuffix(c.ConsoleURL, "/") + path
}

func (c Config) clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	zone := time.UTC
	if c.Zone != nil {
		zone = c.Zone()
	}
	return t.In(zone).Format(time.DateTime) + " " + zone.String()
}
