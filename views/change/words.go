// Package change has what the pages of products, batches and sales share: the
// names of fields, old values beside new, and the controls that go with an edit.
package change

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/views/ui"
)

var sources = map[batch.Source]i18n.Text{
	batch.FromForm: "Form",
	batch.FromGrid: "Grid",
	batch.FromRule: "Rule",
	batch.FromFile: "File",
	batch.FromAPI:  "API",
	batch.FromLink: "Link",
	batch.FromPlan: "As planned",
}

// Label names a field, or lists several.
func Label(ctx context.Context, fields catalog.Fields) string {
	var names []string
	for field := range fields.Each() {
		names = append(names, ui.T(ctx, field.Label()))
	}
	return strings.Join(names, " · ")
}

// Author says who entered a batch and how, and who applied it if that was someone else.
func Author(ctx context.Context, b batch.Batch) string {
	how := ui.T(ctx, sources[b.Source])
	if b.UndoOf != 0 && b.Source == batch.FromForm {
		how = ui.T(ctx, "Undo")
	}
	switch {
	case !b.State.Committed():
	case b.DecidedBy != "":
		how += " · " + ui.T(ctx, "approved by %s", b.DecidedBy)
	case b.AppliedBy != "":
		how += " · " + ui.T(ctx, "applied by %s", b.AppliedBy)
	}
	return b.Actor + " · " + how
}

// Signature is Author with when the batch was applied, or else begun.
func Signature(ctx context.Context, b batch.Batch) string {
	return Author(ctx, b) + " · " + ui.Clock(ctx, *cmp.Or(b.AppliedAt, &b.CreatedAt))
}

// Choices returns the values that a field can take, or nil if it is typed.
func Choices(ctx context.Context, field catalog.Fields) []ui.Option {
	switch {
	case field.Is(catalog.Switch):
		return []ui.Option{{Value: "true", Label: ui.T(ctx, "On")}, {Value: "false", Label: ui.T(ctx, "Off")}}
	case field == catalog.FieldStatus:
		return []ui.Option{{Value: string(catalog.OnSale), Label: ui.T(ctx, "Active")}, {Value: string(catalog.Withdrawn), Label: ui.T(ctx, "Withdrawn")}}
	default:
		return nil
	}
}

// Typed returns a field as an input holds it.
func Typed(values catalog.Values, field catalog.Fields) string {
	if values.Unset().Has(field) {
		return ""
	}
	return values.Text(field)
}

// Value returns a field as people read it.
func Value(ctx context.Context, values catalog.Values, field catalog.Fields) string {
	text := Typed(values, field)
	for _, choice := range Choices(ctx, field) {
		if choice.Value == text {
			return choice.Label
		}
	}
	return text
}

// Percent writes by how much a row moves the price, such as "−12.5%". It is
// empty if there is nothing to compare.
func Percent(row batch.Row) string {
	percent, ok := row.PercentChange()
	if !ok || percent == 0 {
		return ""
	}
	sign := "+"
	if percent < 0 {
		sign = "−"
	}
	if math.Abs(percent) < 0.05 {
		return sign + "<0.1%"
	}
	return fmt.Sprintf("%s%.1f%%", sign, math.Abs(percent))
}

// SaleName is what to call a sale, which need not have been given a name.
func SaleName(ctx context.Context, id int64, name string) string {
	if name == "" {
		return ui.T(ctx, "Sale %s", ui.ID(id))
	}
	return name
}

// ProductURL is the address of a product's page.
func ProductURL(id int64) string { return "/products/" + ui.ID(id) }

// BatchURL is the address of a batch's page, which is a draft's preview.
func BatchURL(id int64) string { return "/batches/" + ui.ID(id) }

// SaleURL is the address of a sale's page.
func SaleURL(id int64) string { return "/sales/" + ui.ID(id) }

// Period says when a sale runs.
func Period(ctx context.Context, period catalog.Period) string {
	if period.EndsAt == nil {
		return ui.T(ctx, "From %s until it is ended", ui.DateTime(ctx, period.StartsAt))
	}
	return ui.T(ctx, "From %s to %s", ui.DateTime(ctx, period.StartsAt), ui.DateTime(ctx, *period.EndsAt))
}
