// Package link draws the page of the link to the shop's own table, and a batch's
// progress towards that table.
package link

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// Page is the link's status, with one page of the notes of its tab.
type Page struct {
	link.Status
	change.Paging
	Shown    []link.Note
	Products map[int64]catalog.Listing
}

type tab struct {
	name        string
	label, lead i18n.Text
	kinds       []link.Kind
}

var tabs = []tab{
	{"outside", "Changed in the table", "Someone else wrote these values into the table, although they are edited here. Until you choose, product pages keep Shelflife's value, and whatever reads the table has the other.", []link.Kind{link.Outside}},
	{"held", "Held back", "These changes look like mistakes, so they wait in a draft. If you discard it, they stay as they are until the row changes again, or you press “Compare now”.", []link.Kind{link.Suspect, link.Absent}},
	{"unwritten", "Not written", "The table still has older values for these products. Each is tried again at least twice a minute.", []link.Kind{link.Unwritten}},
	{"refused", "Not read", "These rows cannot be used, so their products stay as they are. Mend them in the table.", []link.Kind{link.Refused}},
}

func (p Page) count(t tab) (rows int) {
	for _, kind := range t.kinds {
		rows += p.Notes[kind]
	}
	return rows
}

// tab is the one that the address names, or else the first that has rows.
func (p Page) tab() tab {
	i := slices.IndexFunc(tabs, func(t tab) bool { return t.name == p.Query.Get("tab") })
	if i < 0 {
		i = slices.IndexFunc(tabs, func(t tab) bool { return p.count(t) > 0 })
	}
	return tabs[max(i, 0)]
}

// Kinds are those of the notes to show.
func (p Page) Kinds() []link.Kind { return p.tab().kinds }

func (p Page) tabLinks(ctx context.Context) []ui.Link {
	links := make([]ui.Link, len(tabs))
	for i, t := range tabs {
		links[i] = ui.Link{Label: ui.T(ctx, t.label) + " · " + ui.Count(ctx, p.count(t)), URL: "/link?tab=" + t.name, Current: t.name == p.tab().name}
	}
	return links
}

func (p Page) health() (ui.Tone, i18n.Text) {
	switch {
	case p.PausedBy != "":
		return ui.Warn, "Paused"
	case p.Failing() != nil:
		return ui.Bad, "Failing"
	case p.Behind() != nil:
		return ui.Bad, "Behind"
	case p.Waiting() != nil:
		return ui.Warn, "Needs a decision"
	}
	return ui.Good, "Running"
}

func (p Page) ago(ctx context.Context, t *time.Time) string {
	switch {
	case t == nil:
		return ui.T(ctx, "Never")
	case p.At.Sub(*t) < time.Second:
		return ui.T(ctx, "Just now")
	}
	return ui.T(ctx, "%s ago", ui.Duration(ctx, p.At.Sub(*t)))
}

// lastRead is nil while the link has never got as far as its columns.
func (p Page) lastRead() *time.Time {
	if p.Owned.Fields|p.EditedHere == 0 {
		return nil
	}
	return &p.ReadAt
}

func (p Page) backlogNote(ctx context.Context) string {
	if p.Backlog == 0 {
		return ""
	}
	return ui.T(ctx, "The oldest for %s", ui.Duration(ctx, p.At.Sub(p.BacklogSince).Truncate(time.Second)))
}

func (p Page) comparedNote(ctx context.Context) string {
	if p.ComparedAt == nil {
		return ""
	}
	return ui.T(ctx, "Rows: %d", p.ComparedRows)
}

func (p Page) ownedLabel(ctx context.Context) string {
	var names []string
	if p.Owned.Fields != 0 {
		names = append(names, change.Label(ctx, p.Owned.Fields))
	}
	for _, key := range p.Owned.AttributeKeys {
		names = append(names, catalog.AttributePrefix+key)
	}
	return strings.Join(names, " · ")
}

// theirs returns one of a note's values as people read it.
func theirs(ctx context.Context, note link.Note, field catalog.Fields) string {
	for _, choice := range change.Choices(ctx, field) {
		if choice.Value == note.Theirs[field] {
			return choice.Label
		}
	}
	return catalog.Excerpt(note.Theirs[field])
}
