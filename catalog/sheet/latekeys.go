package sheet

import (
	"slices"

	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

type synonym struct {
	role  Role
	index int
}

// adoptNewKeys gives a role to a field that JSON Lines first mention below the
// rows from which the layout was proposed.
func (f *File) adoptNewKeys() {
	for keys := f.Table.Keys(); f.keysSeen < len(keys); f.keysSeen++ {
		f.Names = append(f.Names, keys[f.keysSeen])
		switch h := readHeader(keys[f.keysSeen]); {
		case f.choices.Columns[h.role] == None || !slices.Contains(f.choices.Purpose.Roles(), h.role):
		case f.has(h.role):
			f.synonyms = append(f.synonyms, synonym{h.role, f.keysSeen})
		case h.role != RoleID || f.choices.Purpose == Upsert: // beside a SKU, it may be the supplier's own
			f.Columns[h.role], f.signs[h.role] = f.keysSeen, h.sign
		}
	}
}

// checkSynonyms refuses a row that has a value only under a key that is not
// read, which would pass for a blank.
func (f *File) checkSynonyms(row table.Row) *problem.Error {
	for _, other := range f.synonyms {
		if read := f.Columns[other.role]; row.Cell(read) == "" && row.Cell(other.index) != "" {
			return problem.Invalid("mixed_keys", "This row has “%s” where earlier rows have “%s”. Use one key throughout.", f.Label(other.index), f.Label(read))
		}
	}
	return nil
}
