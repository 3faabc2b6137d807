package incident

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/i18n"
)

func auditChannel(tx *gorm.DB, actor string, channel Channel, changes ...i18n.Phrase) error {
	for _, what := range changes {
		if err := audit.Record(tx, audit.Entry{Actor: actor, Area: audit.Channels, Subject: channel.Name, What: what}); err != nil {
			return err
		}
	}
	return nil
}

func (c Channel) added() i18n.Phrase {
	return i18n.Say("Added the channel %s (%s)", c.Name, c.receiver())
}

func (c Channel) removed() i18n.Phrase {
	return i18n.Say("Removed the channel %s (%s)", c.Name, c.receiver())
}

func (c Channel) receiver() string {
	if c.Target.Host() == "" { // it cannot be decrypted
		return string(c.Target.Kind)
	}
	return string(c.Target.Kind) + ", " + c.Target.Host()
}

// changesSince describes each difference from old. Of a URL it gives only the
// host, and of a secret nothing.
func (c Channel) changesSince(old Channel) []i18n.Phrase {
	var changes []i18n.Phrase
	note := func(happened bool, text i18n.Text, args ...string) {
		if happened {
			changes = append(changes, i18n.Say(text, append([]string{c.Name}, args...)...))
		}
	}
	compare := func(text i18n.Text, from, to string) { note(from != to, text, from, to) }
	was, is := old.Target, c.Target
	moved := was.Host() != is.Host() && was.Host() != ""

	note(old.Name != c.Name, "Renamed the channel %[2]s to %[1]s", old.Name)
	note(moved, "Moved the channel %s from %s to %s", was.Host(), is.Host())
	note(!moved && was.URL != is.URL, "Gave the channel %s a new address at %s", is.Host())
	note(was.Secret != is.Secret && is.Secret != "", "Gave the channel %s a new secret")
	note(was.Secret != is.Secret && is.Secret == "", "Removed the secret of the channel %s")
	compare("Changed the sender of the channel %s from %s to %s", was.From, is.From)
	compare("Changed the recipients of the channel %s from %s to %s", was.To, is.To)
	compare("Changed the least severity of the channel %s from %s to %s", string(old.MinSeverity), string(c.MinSeverity))
	compare("Changed the language of the channel %s from %s to %s", string(old.Lang), string(c.Lang))
	prefixes := strings.Join(c.Prefixes.List(), ", ")
	if !slices.Equal(old.Prefixes.List(), c.Prefixes.List()) {
		note(prefixes != "", "Limited the channel %s to keys under %s", prefixes)
		note(prefixes == "", "Opened the channel %s to every key prefix")
	}
	if old.Events != c.Events {
		note(c.Events != "", "Subscribed the channel %s to the events %s", strings.Join(strings.Fields(string(c.Events)), ", "))
		note(c.Events == "", "Stopped the events of the channel %s")
	}
	note(!old.Paused && c.Paused, "Paused the channel %s")
	note(old.Paused && !c.Paused, "Resumed the channel %s")
	return changes
}
