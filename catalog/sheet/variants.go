package sheet

import (
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog/sheet/table"
)

// groupNames are the headers, as fold leaves them, of a column that is the same
// for all the variants of one product.
var groupNames = strings.Fields("handle producthandle urlhandle parentsku productid spu spu编码 款号")

// sharedRoles are what platforms write only on a product's first row.
var sharedRoles = []Role{RoleName, RoleDescription, RoleStatus}

// variants completes the rows of a product's later variants from its first row.
type variants struct {
	// group is the column that names the product, or -1 if a row without a name
	// belongs to the row above.
	group int
	name  int
	// shared is empty unless the file lists variants.
	shared []int
	first  table.Row
}

func (l Layout) newVariants(purpose Purpose) variants {
	v := variants{name: l.Columns[RoleName]}
	v.group = slices.IndexFunc(l.headers, func(h header) bool { return slices.Contains(groupNames, h.folded) })
	ofVariants := v.group >= 0 || (l.has(RoleSKU) && l.headers[l.Columns[RoleSKU]].folded == "variantsku")
	if purpose != Upsert || !ofVariants || !l.has(RoleName) || l.has(RoleVersion) {
		return v
	}
	v.shared = slices.Clone(l.otherStatuses)
	for _, role := range sharedRoles {
		if index, ok := l.Columns[role]; ok {
			v.shared = append(v.shared, index)
		}
	}
	return v
}

// complete must be given the rows of products in order.
func (v *variants) complete(row table.Row) table.Row {
	switch {
	case len(v.shared) == 0:
	case row.Cell(v.name) != "":
		v.first = row
	case v.group < 0 || (row.Cell(v.group) != "" && row.Cell(v.group) == v.first.Cell(v.group)):
		cells := make([]string, max(len(row.Cells), slices.Max(v.shared)+1))
		copy(cells, row.Cells)
		for _, index := range v.shared {
			if cells[index] == "" {
				cells[index] = v.first.Cell(index)
			}
		}
		row.Cells = cells
	}
	return row
}
