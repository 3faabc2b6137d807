package sheet

import (
	"bytes"
	"encoding/json"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// addAttributes puts the columns chosen as attributes into the patch, as text,
// over whatever the row's own attributes column holds.
func (f *File) addAttributes(patch catalog.Patch, row table.Row) {
	added := map[string]json.RawMessage{}
	for _, index := range f.Attributes {
		if text := row.Cell(index); text != "" {
			added[f.attributeName(index)] = marshal(text)
		}
	}
	if len(added) == 0 {
		return
	}
	var own map[string]json.RawMessage
	if text, ok := patch[catalog.FieldAttributes]; ok && json.Unmarshal([]byte(text), &own) != nil {
		return // the catalogue says what is wrong with it
	}
	for name, value := range own {
		if added[name] == nil {
			added[name] = value
		}
	}
	patch[catalog.FieldAttributes] = string(marshal(added))
}

// marshal leaves the & of an image's address as it is.
func marshal[V string | map[string]json.RawMessage](value V) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // text and valid JSON always encode
	return bytes.TrimSpace(encoded.Bytes())
}
