package sheet

import (
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

// duplicates finds rows that name one product with different values, however many
// batches apart. Otherwise the last would win in silence, and every later run
// would change the product twice. It holds hashes, not rows.
type duplicates struct {
	seed  maphash.Seed
	first map[uint64]occurrence
}

type occurrence struct{ line, values uint32 }

func newDuplicates() duplicates {
	return duplicates{seed: maphash.MakeSeed(), first: map[uint64]occurrence{}}
}

// check gives both rows a problem if both are among items, and else the
// later one, since the earlier is applied by now.
func (d duplicates) check(items []batch.Item) {
	for i, item := range items {
		if item.Problem != nil || (item.ID == 0 && item.SKU == "") {
			continue
		}
		product, current := d.hash(item)
		first, repeated := d.first[product]
		if !repeated {
			d.first[product] = current
		}
		if !repeated || first.values == current.values {
			continue
		}
		items[i].Problem = problem.Invalid("duplicate_product", "Lines %s and %s name the same product, with different values.",
			strconv.Itoa(int(first.line)), strconv.Itoa(item.Line)).On(string(RoleSKU))
		at, found := slices.BinarySearchFunc(items, int(first.line), func(item batch.Item, line int) int { return item.Line - line })
		if found && items[at].Problem == nil {
			items[at].Problem = items[i].Problem
		}
	}
}

func (d duplicates) hash(item batch.Item) (product uint64, _ occurrence) {
	sku := maphash.String(d.seed, catalog.SKUKey(item.SKU))
	if product = sku; item.ID != 0 {
		product = maphash.Comparable(d.seed, item.ID)
	}
	type entry struct {
		field catalog.Fields
		text  string
	}
	values := sku
	for field, text := range item.Set {
		values += maphash.Comparable(d.seed, entry{field, text})
	}
	for key, text := range item.Attributes {
		values += maphash.Comparable(d.seed, [2]string{key, text})
	}
	return product, occurrence{line: uint32(item.Line), values: uint32(values)} //nolint:gosec // 32 bits of either are plenty
}
