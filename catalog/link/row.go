package link

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"maps"
	"strings"
	"unicode/utf8"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// A row is what the shop's query gives for one id.
type row struct {
	columns []column
	cells   []sql.NullString
	// ambiguous says that the query gave the id again, with other values.
	ambiguous bool
}

// raw returns a field's cell as it is.
func (r *row) raw(field catalog.Fields) string {
	for i, c := range r.columns {
		if c.field == field && c.key == "" {
			return r.cells[i].String
		}
	}
	return ""
}

// over returns current with the row's values for the given fields.
func (r *row) over(current catalog.Values, fields catalog.Fields) (catalog.Values, *problem.Error) {
	patch := make(catalog.Patch, len(r.columns))
	var attributes map[string]json.RawMessage
	for i, c := range r.columns {
		switch cell := r.cells[i]; {
		case !fields.Has(c.field):
		case !utf8.ValidString(cell.String):
			return current, problem.Invalid("not_utf8", "This is not valid UTF-8 text.").On(c.name)
		case c.key != "":
			if attributes == nil {
				attributes = map[string]json.RawMessage{}
			}
			attributes[c.key] = c.attribute(cell)
		case !cell.Valid && !c.field.Is(catalog.Clearable):
			return current, problem.Invalid("required", "This is NULL in the table, and needs a value.").On(c.name)
		default:
			patch[c.field] = cell.String
		}
	}
	next, err := patch.Apply(current)
	if err == nil && attributes != nil {
		if merged := withAttributes(next.Attributes, attributes); merged != next.Attributes {
			next, err = catalog.Patch{catalog.FieldAttributes: merged}.Apply(next)
		}
	}
	if err != nil {
		return current, problem.All(err)[0]
	}
	return next, nil
}

// text returns one field in the form in which it compares with a product's. A cell
// that is no value of the field comes back as it is.
func (r *row) text(field catalog.Fields, current catalog.Values) string {
	values, err := r.over(current, field)
	if err != nil {
		return strings.ToValidUTF8(r.raw(field), "\uFFFD")
	}
	return canonical(values, field)
}

// canonical is Values.Text, with the keys of an object in order: a JSON column of
// MySQL's does not keep theirs.
func canonical(values catalog.Values, field catalog.Fields) string {
	text := values.Text(field)
	if !field.Is(catalog.Object) {
		return text
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var object map[string]any
	if decoder.Decode(&object) != nil {
		return text
	}
	return string(encode(object))
}

// attribute returns a cell as a JSON value, or nil for NULL. MariaDB's JSON columns
// are text, so text that is an array or an object counts as one.
func (c column) attribute(cell sql.NullString) json.RawMessage {
	if !cell.Valid {
		return nil
	}
	var compact bytes.Buffer
	if (c.isJSON || strings.IndexAny(cell.String, "[{") == 0) && json.Compact(&compact, []byte(cell.String)) == nil {
		return compact.Bytes()
	}
	return encode(cell.String)
}

// withAttributes sets some keys of an object, and removes those whose value is nil.
// If that changes nothing, the text stays as it is.
func withAttributes(object string, values map[string]json.RawMessage) string {
	members := map[string]json.RawMessage{}
	if json.Unmarshal([]byte(object), &members) != nil || members == nil {
		members = map[string]json.RawMessage{} // plain SQL stored something else
	}
	changed := false
	for key, value := range values {
		changed = changed || !bytes.Equal(members[key], value)
		members[key] = value
	}
	if !changed {
		return object
	}
	maps.DeleteFunc(members, func(_ string, value json.RawMessage) bool { return value == nil })
	return string(encode(members))
}

// encode leaves the & of an image's address as it is.
func encode[V string | map[string]json.RawMessage | map[string]any](value V) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // text and decoded JSON always encode
	return bytes.TrimSpace(encoded.Bytes())
}
