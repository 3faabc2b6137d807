package incident

import "github.com/shelflife/shelflife/internal/i18n"

// Label names the severity.
func (s Severity) Label() i18n.Text {
	return map[Severity]i18n.Text{Info: "Notice", Warning: "Warning", Critical: "Critical"}[s]
}

// Label names the kind.
func (k Kind) Label() i18n.Text {
	return map[Kind]i18n.Text{
		Delete: "Early delete", Flush: "Flush", Tamper: "Tampering", Blocked: "Blocked attempt", Eviction: "Eviction",
		Blind: "Not watching", Late: "Late change", Drift: "Drift", Unavailable: "Unavailable",
	}[k]
}

// Headline says in a few words what happened.
func (i Incident) Headline(p i18n.Printer) string { return i.fill(p, i.wording().headline) }

// PlainHeadline is Headline for people who do not know the cache.
func (i Incident) PlainHeadline(p i18n.Printer) string {
	if plain := i.wording().plainHeadline; plain != "" {
		return i.fill(p, plain)
	}
	return i.Headline(p)
}

// Effect says what the incident means for customers, or meant.
func (i Incident) Effect() i18n.Text { return i.wording().effect }

// EffectOnPrices tells staff what an unresolved incident means for their prices.
func (i Incident) EffectOnPrices() i18n.Text { return i.wording().prices }

// Steps says what to do, in order. There is at least one.
func (i Incident) Steps() []i18n.Text { return i.wording().steps }

// A wording is what people are told of one sort of incident.
type wording struct {
	// The headlines of events take the count, and then another team's prefix.
	headline, plainHeadline i18n.Text
	effect, prices          i18n.Text
	steps                   []i18n.Text
}

// A description is the wording of an incident while it lasts, and afterwards.
type description struct{ open, resolved wording }

func (i Incident) wording() wording {
	var d description
	switch {
	case i.Kind == Blind:
		d = describeBlind(i.Detail.Code())
	case i.Kind == Unavailable && i.Detail.Code() == "stale_answers_allowed":
		d = describeWithStaleAnswers(i.Scope)
	case i.Kind == Unavailable:
		d = describeUnavailable(i.Scope)
	case i.IsOtherTeams():
		d = describeOtherTeams(i.Kind)
	default:
		d = describeEvents(i.Kind)
	}
	if i.ResolvedAt == nil {
		return d.open
	}
	if d.resolved.headline == "" { // it is in the past already
		d.resolved.headline, d.resolved.plainHeadline = d.open.headline, d.open.plainHeadline
	}
	if d.resolved.steps == nil {
		d.resolved.steps = []i18n.Text{"Nothing is left to do. If the cause is not known, look for it in the logs of that time."}
	}
	return d.resolved
}

func (i Incident) fill(p i18n.Printer, headline i18n.Text) string {
	switch {
	case i.Kind.IsCondition():
		return p.Sprintf(headline)
	case i.IsOtherTeams():
		return p.Sprintf(headline, i.Count, i.Scope)
	}
	return p.Sprintf(headline, i.Count)
}
