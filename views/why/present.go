package why

import (
	"context"
	"strconv"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/ui"
)

// Finding is how a product's entry stands to its row.
type Finding int

// The findings.
const (
	Current    Finding = iota
	NotCached          // the next request reads the database
	Expiring           // older, as a batch's promise allows
	Drifted            // different, and no batch says why
	Unanswered         // Redis did not say
)

// Present is a product's entry beside its row, at one moment.
type Present struct {
	At      time.Time
	Finding Finding
	Listing catalog.Listing
	// LastEdit is nil if no batch has changed the product.
	LastEdit *publish.Edit
	Key      string
	Entry    cachesvc.Sighting
	LocalLag time.Duration
	// EdgeLag is how long a shared cache may serve what Redis no longer holds.
	EdgeLag time.Duration
	// PublishAllowed is false where the settings forbid publish now.
	PublishAllowed bool
	// Stored and Cached are what each gives a customer; nil for "no such product".
	Stored, Cached *detail.Document
}

// awaitsEdge reports whether a shared cache may still hold the product as it was
// before the last edit, while nothing in Redis does.
func (p Present) awaitsEdge() bool {
	return p.EdgeLag > 0 && p.LastEdit != nil && p.LastEdit.VisibleBy.After(p.At) && p.Finding != Expiring && p.Finding != Drifted
}

// goneBy is when the entry has expired, and with it all that was copied from it
// or from an earlier one.
func (p Present) goneBy() time.Time {
	wait := p.Entry.TTL + p.LocalLag
	if p.EdgeLag > 0 && p.Finding == Expiring && p.LastEdit != nil {
		return p.At.Add(max(wait, p.LastEdit.VisibleBy.Sub(p.At)))
	}
	return p.At.Add(max(wait, p.EdgeLag))
}

// verdict is the answer in one sentence.
func (p Present) verdict(ctx context.Context) (ui.Tone, string) {
	stored, cached := offered(ctx, p.Stored), offered(ctx, p.Cached)
	goneBy := ui.Deadline(ctx, p.goneBy())
	switch {
	case p.awaitsEdge():
		return ui.Warn, ui.T(ctx, "Shelflife gives %s, as stored, but a CDN in front of it may give the values from before the last edit until %s.", stored, ui.Deadline(ctx, p.LastEdit.VisibleBy))
	case p.Finding == Unanswered:
		return ui.Warn, ui.T(ctx, "Redis does not answer, so customers are served from the database, which gives %s.", stored)
	case p.Finding == Drifted:
		return ui.Bad, ui.T(ctx, "Customers get %s from a cached copy that differs from the database in a way that no batch explains; it will be gone by %s.", cached, goneBy)
	case p.Finding == Expiring && cached == stored:
		return ui.Info, ui.T(ctx, "Customers get %s, as stored, but from a copy cached before the last edit; it will be gone by %s.", cached, goneBy)
	case p.Finding == Expiring:
		return ui.Warn, ui.T(ctx, "Customers still get %s from a copy cached before the last edit, and will get %s by %s.", cached, stored, goneBy)
	case p.Stored == nil:
		return ui.Info, ui.T(ctx, "The product is withdrawn, so customers are told that there is no such product.")
	case p.Stored.Sale != nil:
		return ui.Info, ui.T(ctx, "Customers get %s because a sale is running; the regular price of %s shows when it ends.", stored, p.Stored.RegularPrice)
	case p.Finding == NotCached:
		return ui.Good, ui.T(ctx, "Nothing is cached, so the next customer gets %s from the database.", stored)
	}
	return ui.Good, ui.T(ctx, "Customers get %s, as stored: the cache is up to date.", stored)
}

func offered(ctx context.Context, document *detail.Document) string {
	if document == nil {
		return ui.T(ctx, "“no such product”")
	}
	return document.Price + " " + string(document.Currency)
}

// A comparison is one line of the two sides.
type comparison struct {
	label          i18n.Text
	stored, cached string
	differs        bool
}

func (p Present) comparisons(ctx context.Context) []comparison {
	var lines []comparison
	for _, line := range []struct {
		label i18n.Text
		of    func(*detail.Document) string
		// always is false for what is worth a line only where it differs.
		always bool
	}{
		{"Price", func(d *detail.Document) string { return offered(ctx, d) }, true},
		{"Regular price", regularPrice, p.Stored != nil && p.Stored.Sale != nil},
		{"SKU", func(d *detail.Document) string { return d.SKU }, false},
		{"Name", func(d *detail.Document) string { return d.Name }, true},
		{"Description", func(d *detail.Document) string { return d.Description }, false},
		{"Campaign tag", func(d *detail.Document) string { return d.CampaignTag }, true},
		{"Weight", func(d *detail.Document) string { return strconv.Itoa(d.Weight) }, true},
		{"Flash sale", func(d *detail.Document) string { return onOrOff(ctx, d.FlashSale) }, true},
		{"Attributes", func(d *detail.Document) string { return string(d.Attributes) }, false},
	} {
		c := comparison{label: line.label}
		if p.Stored != nil {
			c.stored = line.of(p.Stored)
		}
		if p.Cached != nil {
			c.cached = line.of(p.Cached)
		}
		if c.differs = p.Stored != nil && p.Cached != nil && c.stored != c.cached; c.differs || line.always {
			lines = append(lines, c)
		}
	}
	version := comparison{label: "Version", stored: ui.ID(p.Listing.Version)}
	lines[0].stored = offered(ctx, p.Stored)
	if p.Entry.Cached {
		lines[0].cached = offered(ctx, p.Cached)
		lines[0].differs = lines[0].cached != lines[0].stored
		version.cached, version.differs = ui.ID(p.Entry.Version), p.Entry.Version != p.Listing.Version
	}
	return append(lines, version)
}

func regularPrice(d *detail.Document) string {
	if d.Sale == nil {
		return ""
	}
	return d.RegularPrice + " " + string(d.Currency)
}

func onOrOff(ctx context.Context, on bool) string {
	if on {
		return ui.T(ctx, "On")
	}
	return ui.T(ctx, "Off")
}
