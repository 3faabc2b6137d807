package incident

import (
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/watch"
)

// Observe reports a watcher's finding, or a trace's, which only names a caller.
func (d *Desk) Observe(finding watch.Finding) {
	report := Report{
		Kind: Kind(finding.Kind), Scope: finding.Node, Prefix: finding.Prefix,
		Count: int64(finding.Count), Age: time.Since(finding.At),
		Evidence: Evidence{Keys: finding.Keys, Callers: callersOf(finding), Detail: detailOf(finding), Fix: finding.Fix},
	}
	switch {
	case report.Kind == Blind:
		d.Begin(report)
		if !finding.Until.IsZero() {
			d.End(Blind, finding.Node)
		}
	case report.Count == 0:
		d.attribute(report.Kind, report.Prefix, report.Callers...)
	default:
		d.Report(report)
	}
}

func callersOf(finding watch.Finding) []Caller {
	callers := make([]Caller, len(finding.Callers))
	for i, c := range finding.Callers {
		callers[i] = Caller{Known: c.Known, Addr: c.Addr, User: c.User, Name: c.Name, Command: c.Command}
	}
	return callers
}

func detailOf(finding watch.Finding) i18n.Phrase {
	node := finding.Node
	switch {
	case finding.Kind == watch.Blind:
		return blindDetail(finding)
	case finding.Kind == watch.Blocked:
		return i18n.Say("An ACL refused %s on %s.", strings.ToUpper(finding.Cause), node)
	case finding.Kind == watch.Flush:
		return i18n.Say("All keys vanished from %s (%s).", node, strings.ToUpper(finding.Cause))
	case finding.Cause == "expired":
		return i18n.Say("An entry expired on %s well before its time: someone cut its TTL short.", node)
	}
	return i18n.Say("Redis at %s reported the event “%s”.", node, finding.Cause)
}

func blindDetail(finding watch.Finding) i18n.Phrase {
	switch node := finding.Node; finding.Cause {
	case watch.NotificationsOff:
		return i18n.Say("Keyspace notifications are off on %s.", node)
	case watch.Restart:
		return i18n.Say("Redis at %s restarted.", node)
	case watch.Failover:
		return i18n.Say("Redis at %s failed over.", node)
	case watch.NotPrimary:
		return i18n.Say("Redis at %s is a replica. Point the watcher at the primary.", node)
	case watch.Refused:
		return i18n.Say("Redis at %s refused the watcher: %s", node, finding.Detail)
	default:
		return i18n.Say("The connection to Redis at %s was lost: %s", node, finding.Detail)
	}
}

// Seen is the Detail, in the past tense once the incident is resolved.
func (i Incident) Seen() i18n.Phrase {
	if i.ResolvedAt != nil {
		switch i.Detail.Code() {
		case "notifications_off":
			return i18n.Say("Keyspace notifications were off on %s.", i.Detail.Args...)
		case "redis_is_replica":
			return i18n.Say("Redis at %s was a replica.", i.Detail.Args...)
		}
	}
	return i.Detail
}
