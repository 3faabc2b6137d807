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

// assignNewKeys gives a role to a field that JSON Lines first mention below the
// rows from which the layout was proposed.
func (f *File) assignNewKeys() {
	for keys := f.Table.Keys(); f.keysHandled < len(keys); f.keysHandled++ {
		index, h := f.keysHandled, readHeader(keys[f.keysHandled])
		f.Names, f.headers = append(f.Names, keys[index]), append(f.headers, h)
		_ = f.takeKeyColumn(index, f.choices.Purpose) // a second spelling of a key is listed as not read
		switch {
		case f.choices.Columns[h.role] == None || h.role == RoleVersion || !slices.Contains(f.choices.Purpose.Roles(), h.role):
		case f.has(h.role):
			f.synonyms = append(f.synonyms, synonym{h.role, index})
		case h.role == RolePrice && h.promotional && f.choices.Purpose != Sale: // never the regular price unasked
		case h.role != RoleID || f.choices.Purpose == Upsert: // beside a SKU, it may be the supplier's own
			f.Columns[h.role], f.headerSigns[h.role] = index, h.sign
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
