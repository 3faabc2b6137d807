// Package edits reads what a person changed in the product form, the grid or a
// sale's row, together with what they saw. edits.js is the other end.
//
// A refused page is drawn from the products as they are now, so the edits go
// back to it unchanged. If it took the newer values for the ones seen, the next
// attempt would overwrite a colleague's edit with no conflict.
package edits

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/web/console/edit"
)

// param is the form parameter that holds the edits, as a JSON array.
const param = "edits"

// Edit is what one person changed in one product.
type Edit struct {
	// ID is zero for a new product, and for a pasted line whose SKU is unknown.
	ID int64 `json:"id"`
	// Version and Seen are what the page showed when the fields were first changed.
	Version int64 `json:"version,omitempty"`
	Seen    Texts `json:"seen,omitempty"`
	Typed   Texts `json:"typed"`
	// Line and SKU are set for a pasted line that the grid could not put in cells.
	Line int    `json:"line,omitempty"`
	SKU  string `json:"sku"`
}

// Texts are fields' values, by the fields' names. A single attribute is attributes.KEY.
type Texts map[string]string

// Sent reports whether the page's script sent the form's edits. If not, the form
// has only its plain inputs.
func Sent(form url.Values) bool { return form.Has(param) }

// Read returns the edits that the page's script sent. They may change only the
// allowed fields.
func Read(form url.Values, allowed catalog.Fields) ([]Edit, error) {
	var all []Edit
	if err := json.Unmarshal([]byte(form.Get(param)), &all); err != nil {
		return nil, errUnreadable()
	}
	for _, e := range all {
		_, seenOK := e.Seen.patch()
		typed, typedOK := e.Typed.patch()
		changed := typed.Fields()
		if e.Typed.attributes() != nil {
			changed |= catalog.FieldAttributes
		}
		if !seenOK || !typedOK || changed&^allowed != 0 || (e.ID != 0 && e.Version < 1) {
			return nil, errUnreadable()
		}
	}
	return all, nil
}

// ReadOne is Read for the form of one product. Without the script, every input
// counts as typed, and the batch store finds those that differ from the version.
func ReadOne(form url.Values, id int64, allowed catalog.Fields) (Edit, error) {
	if !Sent(form) {
		return FromInputs(form, id, allowed, func(name string) string { return name }), nil
	}
	switch all, err := Read(form, allowed); {
	case err != nil:
		return Edit{}, err
	case len(all) == 0:
		return FromInputs(form, id, 0, func(name string) string { return name }), nil
	case len(all) > 1 || all[0].ID != id:
		return Edit{}, errUnreadable()
	default:
		return all[0], nil
	}
}

// FromInputs reads an edit from plain inputs. inputFor names that of a field, or
// of "version".
func FromInputs(form url.Values, id int64, fields catalog.Fields, inputFor func(name string) string) Edit {
	e := Edit{ID: id, Typed: Texts{}}
	e.Version, _ = strconv.ParseInt(form.Get(inputFor("version")), 10, 64) // callers deal with none
	for field := range fields.Each() {
		if input := inputFor(field.String()); form.Has(input) {
			e.Typed[field.String()] = form.Get(input)
		}
	}
	for name := range form {
		if _, ok := catalog.AttributeKey(name); ok && fields.Has(catalog.FieldAttributes) {
			e.Typed[name] = form.Get(name)
		}
	}
	return e
}

// Keep puts edits in a form that may be shown again, for the page's script.
func Keep(form url.Values, all ...Edit) {
	kept := make([]Edit, 0, len(all))
	for _, e := range all {
		if len(e.Typed) > 0 || e.Line != 0 {
			kept = append(kept, e)
		}
	}
	encoded, _ := json.Marshal(kept) // only numbers and strings
	form.Set(param, string(encoded))
}

// Fill makes form show the typed values over the stored ones, and keeps the edit in it.
func (e Edit) Fill(form, stored url.Values) {
	for name := range stored {
		_, isField := catalog.FieldNamed(name)
		if _, isKey := catalog.AttributeKey(name); isField || isKey {
			form.Set(name, stored.Get(name))
		}
	}
	for name, text := range e.Typed {
		form.Set(name, text)
	}
	form.Set("version", strconv.FormatInt(e.Version, 10))
	Keep(form, e)
}

// Item returns the batch item that asks for the edit. currency is the product's
// now, for an edit that does not say in which its amounts were typed.
func (e Edit) Item(currency catalog.Currency) batch.Item {
	typed, _ := e.Typed.patch()
	if e.ID == 0 && e.Line != 0 {
		return batch.Item{Line: e.Line, SKU: sheet.CleanSKU(e.SKU), Set: typed, Attributes: e.Typed.attributes()}
	}
	// A form without its script also sends the SKU that was left alone.
	if sku, ok := typed[catalog.FieldSKU]; ok && (e.ID == 0 || e.Seen != nil) {
		typed[catalog.FieldSKU] = sheet.VisibleSKU(sku)
	}
	seen, _ := e.Seen.patch()
	currency, _ = catalog.ParseCurrency(cmp.Or(typed[catalog.FieldCurrency], seen[catalog.FieldCurrency], string(currency))) // staging reports a bad one
	item := edit.Item(e.ID, 0, typed, currency)
	item.Line, item.Base, item.Seen = e.Line, e.Version, seen
	item.Attributes, item.SeenAttributes = e.Typed.attributes(), e.Seen.attributes()
	return item
}

// attributes returns the single attributes by key, or nil if there are none.
func (t Texts) attributes() (texts map[string]string) {
	for name, text := range t {
		if key, ok := catalog.AttributeKey(name); ok {
			if texts == nil {
				texts = map[string]string{}
			}
			texts[key] = text
		}
	}
	return texts
}

// patch leaves out single attributes. It is not ok if another name is no field's.
func (t Texts) patch() (patch catalog.Patch, ok bool) {
	patch = make(catalog.Patch, len(t))
	for name, text := range t {
		if _, isKey := catalog.AttributeKey(name); isKey {
			continue
		}
		field, known := catalog.FieldNamed(name)
		if !known {
			return nil, false
		}
		patch[field] = text
	}
	return patch, true
}

func errUnreadable() error {
	return problem.Malformed("form_unreadable", "The form could not be read. Nothing was changed.")
}
