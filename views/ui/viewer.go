// Package ui is the console's design system: the layout, and the components
// and formats that pages share.
package ui

import (
	"context"
	"time"

	"github.com/a-h/templ"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

// Viewer is who is looking at a page, and all else that every page needs.
type Viewer struct {
	Printer i18n.Printer
	// Name and Role are empty until they sign in.
	Name string
	Role access.Role
	// Zone is the shop's time zone, and Now is on the database's clock.
	Zone *time.Location
	Now  time.Time
	// Path is the page's path, and URL that with its query.
	Path, URL string
	// Flash reports the action that led to this page.
	Flash string
	// Alerts heads every page. It may be nil.
	Alerts templ.Component
	// Mode labels a demo or embedded installation; it is zero in production.
	Mode i18n.Phrase
	// Linked is what the shop's own table owns. It is nil if there is no link.
	Linked *batch.Linked
	// AttributeLabel names a key of the products' attributes. It may be nil.
	AttributeLabel func(key string) string
}

type viewerKey struct{}

// WithViewer returns a context in which components render for viewer.
func WithViewer(ctx context.Context, viewer *Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

// ViewerOf returns the viewer that WithViewer put in ctx.
func ViewerOf(ctx context.Context) *Viewer {
	viewer, _ := ctx.Value(viewerKey{}).(*Viewer)
	return viewer
}

// T translates text for the viewer and fills it in. %d groups digits (10,000),
// so pass ids through ID.
func T(ctx context.Context, text i18n.Text, args ...any) string {
	return ViewerOf(ctx).Printer.Sprintf(text, args...)
}

// Say translates a phrase for the viewer.
func Say(ctx context.Context, phrase i18n.Phrase) string {
	return ViewerOf(ctx).Printer.Say(phrase)
}

// Can reports whether the viewer has at least the given role.
func Can(ctx context.Context, role access.Role) bool {
	return ViewerOf(ctx).Role.Includes(role)
}
