package change

import (
	"encoding/json"

	"github.com/a-h/templ"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/views/ui"
)

// Shown is a product as a page shows it, which edits.js records as what was seen.
type Shown struct {
	ID      int64             `json:"id"`
	Version int64             `json:"version"`
	Stored  map[string]string `json:"stored"`
}

// ShownOf returns the currency and the given fields, each as text writes it.
func ShownOf(product catalog.Product, fields catalog.Fields, text func(catalog.Values, catalog.Fields) string) Shown {
	shown := Shown{ID: product.ID, Version: product.Version, Stored: map[string]string{}}
	for field := range (fields | catalog.FieldCurrency).Each() {
		shown.Stored[field.String()] = text(product.Values, field)
	}
	return shown
}

// KeepsEdits marks a form whose edits edits.js keeps for the tab, under name.
// A refused form hands back the edits that it sent.
func KeepsEdits(name string, form ui.Form) templ.Attributes {
	attributes := templ.Attributes{"data-edits": name}
	if form.Values.Has("edits") {
		attributes["data-refused"] = form.Values.Get("edits")
	}
	return attributes
}

// KeepsEdits is the function of that name, for the form of this one product.
func (s Shown) KeepsEdits(name string, form ui.Form) templ.Attributes {
	attributes := KeepsEdits(name, form)
	encoded, _ := json.Marshal(s) // only numbers and strings
	attributes["data-product"] = string(encoded)
	return attributes
}

// GridEdits is the name under which the grid's edits are kept. Those of other
// forms go by the address of their product or sale.
const GridEdits = "grid"

// With adds the texts of the shop's own fields.
func (s Shown) With(fields catalog.DeclaredFields, product catalog.Values) Shown {
	for i, text := range fields.Texts(product) {
		s.Stored[fields[i].Name()] = text
	}
	return s
}
