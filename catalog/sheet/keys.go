package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/sheet/table"
	"github.com/shelflife/shelflife/internal/problem"
)

// A KeyColumn has the header attributes.KEY, and sets that one attribute. Unlike
// the columns in Layout.Attributes, it leaves a product's other attributes alone.
type KeyColumn struct {
	Index int
	Key   string
}

// keyOf returns the key that a header names. Only the key's letter case counts.
func keyOf(header string) (key string, ok bool) {
	const n = len(catalog.AttributePrefix)
	if len(header) <= n || !strings.EqualFold(header[:n], catalog.AttributePrefix) {
		return "", false
	}
	key, err := catalog.ParseLine(header[n:], catalog.MaxFieldValueLength)
	return key, err == nil && key != ""
}

// takeKeyColumn reads a column as one attribute, if its header says so and it has no other use.
func (l *Layout) takeKeyColumn(index int, purpose Purpose) *problem.Error {
	key, ok := keyOf(l.Names[index])
	if !ok || l.isRead(index) || !purpose.setsEveryField() {
		return nil
	}
	if i := slices.IndexFunc(l.Keys, func(other KeyColumn) bool { return other.Key == key }); i >= 0 {
		return problem.Invalid("ambiguous_column", "Columns %s and %s are both named “%s”. Remove one.", Letter(l.Keys[i].Index), Letter(index), l.Label(index))
	}
	l.Keys = append(l.Keys, KeyColumn{index, key})
	return nil
}

func (l Layout) keyIndexes() []int {
	indexes := make([]int, len(l.Keys))
	for i, column := range l.Keys {
		indexes[i] = column.Index
	}
	return indexes
}

// addKeys gives an item the row's single attributes. As for any field, a blank
// clears only in an export's row.
func (f *File) addKeys(item *batch.Item, row table.Row) error {
	if len(f.Keys) == 0 {
		return nil
	}
	item.Attributes = make(map[string]string, len(f.Keys))
	var problems []error
	for _, column := range f.Keys {
		switch text := row.Cell(column.Index); {
		case slices.Contains(formulaErrors, text):
			problems = append(problems, errFormula(text).On(catalog.AttributePrefix+column.Key))
		case text != "" || item.Base != 0 && f.Table.Format != table.JSONLines && row.Kind(column.Index) != table.Omitted:
			item.Attributes[column.Key] = text
		}
	}
	return errors.Join(problems...)
}

// hasKeys reports whether attributes already hold the given texts.
func hasKeys(attributes string, texts map[string]string) bool {
	if len(texts) == 0 {
		return true
	}
	object, _ := catalog.ReadAttributes(attributes)
	for key, text := range texts {
		if object.Get(key).Text() != text {
			return false
		}
	}
	return true
}
