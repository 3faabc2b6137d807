package incident

import (
	"cmp"
	"slices"
	"strings"
)

// Prefixes is a list of key prefixes, one to a line.
type Prefixes string

// List returns the prefixes, without blank lines and surrounding space.
func (p Prefixes) List() []string {
	var list []string
	for line := range strings.Lines(string(p)) {
		if prefix := strings.TrimSpace(line); prefix != "" {
			list = append(list, prefix)
		}
	}
	return list
}

// admit reports whether a channel that is limited to p gets an incident about
// prefix. Any overlap will do, so that "session" does not miss "session:". An
// empty list admits all, and an empty prefix stands for every key.
func (p Prefixes) admit(prefix string) bool {
	list := p.List()
	return len(list) == 0 || slices.ContainsFunc(list, func(wanted string) bool {
		wanted = printable(wanted)
		return strings.HasPrefix(prefix, wanted) || strings.HasPrefix(wanted, prefix)
	})
}

// IsOtherTeams reports whether the incident is about keys that are only
// watched, and are not Shelflife's own.
func (i Incident) IsOtherTeams() bool { return !i.Kind.IsCondition() && i.Scope != "" }

// place returns the group of a report, and the prefix that it concerns.
func (c Config) place(report Report) (g group, prefix string) {
	g, prefix = group{kind: report.Kind}, printable(cmp.Or(report.Prefix, c.Prefix))
	if report.Kind.IsCondition() {
		g.scope = printable(report.Scope)
	}
	switch {
	case report.Kind == Flush, report.Kind == Blind, g == redisDown:
		return g, ""
	case !report.Kind.IsCondition() && prefix != printable(c.Prefix):
		g.scope = prefix
	}
	return g, prefix
}
