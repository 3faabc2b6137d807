package products

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/listview"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// ClearsAttribute is the input by which a rule names a key to remove.
const ClearsAttribute = "clear_attribute"

// inputID is safe in a page, whatever the field's key.
func inputID(field catalog.DeclaredField) string { return "declared-" + ui.ID(field.ID) }

// declaredFilters adds to filter the query's values of declared fields. It keeps
// one that is no longer declared, which is then refused and not passed over.
func (l Listing) declaredFilters(filter url.Values) {
	for name := range l.Query {
		_, isField := catalog.AttributeKey(name)
		if value := strings.TrimSpace(l.Query.Get(name)); value != "" && (isField || name == listview.ListParam || name == listview.MisfitParam) {
			filter.Set(name, value)
		}
	}
}

// columns are the declared fields that the list shows.
func (l Listing) columns() catalog.DeclaredFields {
	return slices.DeleteFunc(slices.Clone(l.Declared), func(field catalog.DeclaredField) bool {
		return !slices.Contains(l.Query["columns"], field.Key)
	})
}

// view is what a saved view keeps of the query.
func (l Listing) view() url.Values {
	view := l.filter()
	for _, field := range l.columns() {
		view.Add("columns", field.Key)
	}
	if sort := l.Query.Get("sort"); sort != "" {
		view.Set("sort", sort)
	}
	return view
}

// filterFields returns the fields whose filters are always on show, and those that fold away.
func (l Listing) filterFields() (main, more catalog.DeclaredFields) {
	const shown = 4
	n := min(len(l.Declared), shown)
	return l.Declared[:n], l.Declared[n:]
}

func (l Listing) filtersBy(fields catalog.DeclaredFields) bool {
	return slices.ContainsFunc(fields, func(field catalog.DeclaredField) bool { return l.Query.Get(field.Name()) != "" })
}

// filterOptions is nil for a field whose filter is typed.
func (l Listing) filterOptions(ctx context.Context, field catalog.DeclaredField) []ui.Option {
	options := change.AttributeChoices(ctx, field)
	for _, text := range l.Texts[field.Key] {
		options = append(options, ui.Option{Value: text, Label: text})
	}
	if options == nil {
		return nil
	}
	options = including(options, l.Query.Get(field.Name()))
	for i := range options {
		options[i].Label = ui.T(ctx, "%s:", field.Label) + " " + options[i].Label
	}
	return append([]ui.Option{{Label: ui.T(ctx, "%s: any", field.Label)}}, options...)
}

// including adds a value that the options lack. A menu would else show another in its place.
func including(options []ui.Option, value string) []ui.Option {
	if value == "" || slices.ContainsFunc(options, func(option ui.Option) bool { return option.Value == value }) {
		return options
	}
	return append(options, ui.Option{Value: value, Label: catalog.Excerpt(value)})
}

// A declaredCell is one product's value of a declared field.
type declaredCell struct {
	field catalog.DeclaredField
	// typed is the value as an input holds it, and shown as people read it.
	typed, shown string
	// misfit says why the value does not fit the field, if it does not.
	misfit string
}

func declaredCells(ctx context.Context, fields catalog.DeclaredFields, product catalog.Values) []declaredCell {
	if len(fields) == 0 {
		return nil
	}
	attributes, _ := catalog.ReadAttributes(product.Attributes)
	cells := make([]declaredCell, len(fields))
	for i, field := range fields {
		value := attributes.Get(field.Key)
		cell := declaredCell{field: field, typed: field.Text(value), shown: catalog.Excerpt(field.Text(value))}
		if err := field.Check(value); err != nil {
			cell.misfit = ui.Say(ctx, err.Phrase)
		} else if label, ok := switchLabels(ctx, field)[cell.typed]; ok {
			cell.shown = label
		}
		cells[i] = cell
	}
	return cells
}

// switchLabels is empty unless the field is a switch.
func switchLabels(ctx context.Context, field catalog.DeclaredField) map[string]string {
	labels := map[string]string{}
	if field.Type == catalog.SwitchType {
		for _, choice := range change.AttributeChoices(ctx, field) {
			labels[choice.Value] = choice.Label
		}
	}
	return labels
}

func (c declaredCell) input(ctx context.Context) ui.Field {
	input := ui.Field{Name: c.field.Name(), ID: inputID(c.field), Label: c.field.Label}
	if c.misfit != "" {
		input.Hint = ui.T(ctx, "The stored value does not fit, and stays until you change it.")
	}
	if change.OwnsAttribute(ctx, c.field.Key) {
		input.Hint, input.Attrs = ui.T(ctx, "From the shop's table."), templ.Attributes{"disabled": true}
	}
	return input
}

// editableFields leaves out those that the shop's own table owns.
func editableFields(ctx context.Context, fields catalog.DeclaredFields) catalog.DeclaredFields {
	return slices.DeleteFunc(slices.Clone(fields), func(field catalog.DeclaredField) bool { return change.OwnsAttribute(ctx, field.Key) })
}

// besideInputs moves the problems of keys that have no input to that of the whole attributes.
func (p Product) besideInputs(problems []*problem.Error) []*problem.Error {
	problems = slices.Clone(problems)
	for i, fault := range problems {
		key, isKey := catalog.AttributeKey(fault.Field)
		if _, declared := p.Declared.Of(key); isKey && !declared {
			problems[i] = fault.On(catalog.FieldAttributes.String())
		}
	}
	return problems
}
