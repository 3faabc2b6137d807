package products

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/views/change"
	"github.com/shelflife/shelflife/views/ui"
)

// Product is what the product form shows. A new product has no ID.
type Product struct {
	catalog.Listing
	Terms change.Terms
	Tags  []string
	// Declared are the shop's own fields.
	Declared catalog.DeclaredFields
	// Latest is the product's last change, if a batch has made one.
	Latest *batch.Revision
	// Requests are its changes that await approval.
	Requests []batch.Revision
	// Missed are the changes that were made while a refused form was open.
	Missed []batch.Revision
}

// StoredForm returns the form before anything is typed.
func (p Product) StoredForm() ui.Form {
	values := url.Values{"version": {ui.ID(p.Version)}}
	for field := range catalog.EveryField().Each() {
		values.Set(field.String(), FormText(p.Values, field))
	}
	for i, text := range p.Declared.Texts(p.Values) {
		values.Set(p.Declared[i].Name(), text)
	}
	if p.ID == 0 {
		values.Del("price")
	}
	if p.Terms.Policy.ByDefault() {
		values.Set("publish_now", "on")
	}
	return ui.Form{Values: values}
}

func (p Product) shown() change.Shown {
	stored := p.StoredForm().Values
	text := func(_ catalog.Values, field catalog.Fields) string { return stored.Get(field.String()) }
	return change.ShownOf(p.Product, catalog.EveryField(), text).With(p.Declared, p.Values)
}

// FormText returns a field as the form holds it. Attributes are indented,
// unless they are so long that the form might outgrow a request.
func FormText(values catalog.Values, field catalog.Fields) string {
	text := change.Typed(values, field)
	var indented bytes.Buffer
	if field.Is(catalog.Object) && json.Indent(&indented, []byte(text), "", "  ") == nil && indented.Len() <= catalog.MaxAttributesBytes {
		return indented.String()
	}
	return text
}

// Confirmation is what the form sends to confirm the amounts that it holds.
func Confirmation(form url.Values) string {
	var texts []string
	for field := range (catalog.FieldsWith(catalog.Money) | catalog.FieldCurrency).Each() {
		// Without a value in a later field, it is what the first release's pages send.
		if text := form.Get(field.String()); text != "" || catalog.AllFields.Has(field) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "|")
}

// takeOut removes the problems with one code, which the form shows in its own way.
func takeOut(form *ui.Form, code string) (taken []*problem.Error) {
	form.Problems = slices.DeleteFunc(slices.Clone(form.Problems), func(p *problem.Error) bool {
		if p.Code == code {
			taken = append(taken, p)
		}
		return p.Code == code
	})
	return taken
}
