package catalog

import (
	"context"

	"github.com/shelflife/shelflife/internal/problem"
)

type hiddenKey struct{}

// WithHidden returns a context in which products, batches and the link's notes
// are read as if these fields had never had a value. They are hidden where they
// leave the database, so that no page has to remember to.
//
// Never stage or apply a batch in such a context.
func WithHidden(ctx context.Context, fields Fields) context.Context {
	return context.WithValue(ctx, hiddenKey{}, fields)
}

// Hidden returns the fields that WithHidden gave ctx.
func Hidden(ctx context.Context) Fields {
	fields, _ := ctx.Value(hiddenKey{}).(Fields)
	return fields
}

// Readable returns the fields that are not Hidden.
func Readable(ctx context.Context) Fields { return everyField &^ Hidden(ctx) }

// Without returns v with the given fields at their zero values.
func (v Values) Without(fields Fields) Values { return v.With(fields, Values{}) }

// Redact replaces the text of a problem that blames one of the fields, since it
// may quote a value. Any other problem, or nil, comes back as it is.
func (f Fields) Redact(p *problem.Error) *problem.Error {
	if p == nil {
		return nil
	}
	if field, _ := FieldNamed(p.Field); !f.Has(field) {
		return p
	}
	redacted := problem.Forbidden("private_field", "Only editors can see the details.").On(p.Field)
	redacted.Kind = p.Kind
	return redacted
}
