package link

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
)

// A layout says what the columns of the shop's query mean.
type layout struct {
	// columns are those that give a field or an attribute.
	columns []column
	fields  catalog.Fields
	stamp   stampKind
}

type column struct {
	name  string
	field catalog.Fields
	// key is set if the column is one attribute, and isJSON if its text needs no quotes there.
	key    string
	isJSON bool
}

// stampKind is the type of the changed_at column.
type stampKind int

const (
	noStamp stampKind = iota
	timeStamp
	numberStamp
)

func layoutOf(types []*sql.ColumnType) (layout, error) {
	var l layout
	var faults []error
	hasID := false
	for _, t := range types {
		hasID = hasID || strings.EqualFold(t.Name(), "id")
		faults = append(faults, l.add(t.Name(), t.DatabaseTypeName()))
	}
	if !hasID {
		faults = append(faults, errors.New("no column is named id"))
	}
	for field := range (catalog.FieldsWith(catalog.Required) &^ l.fields).Each() {
		faults = append(faults, fmt.Errorf("no column is named %s", field))
	}
	return l, errors.Join(faults...)
}

func (l *layout) add(name, sqlType string) error {
	lower, isInteger := strings.ToLower(name), strings.HasSuffix(sqlType, "INT")
	field, isField := catalog.FieldNamed(lower)
	key, isAttribute := strings.CutPrefix(name, catalog.AttributePrefix)
	switch {
	case lower == "id" && isInteger:
	case lower == "id":
		return fmt.Errorf("the column id is %s, and must be an integer", sqlType)
	case lower == "changed_at" && isInteger:
		l.stamp = numberStamp
	case lower == "changed_at" && (sqlType == "DATETIME" || sqlType == "TIMESTAMP"):
		l.stamp = timeStamp
	case lower == "changed_at":
		return fmt.Errorf("the column changed_at is %s, and must be a DATETIME, a TIMESTAMP or an integer", sqlType)
	case isField:
		l.columns, l.fields = append(l.columns, column{name: name, field: field}), l.fields|field
	case isAttribute && key != "":
		isJSON := isInteger || slices.Contains([]string{"DECIMAL", "FLOAT", "DOUBLE", "JSON"}, sqlType)
		l.columns, l.fields = append(l.columns, column{name, catalog.FieldAttributes, key, isJSON}), l.fields|catalog.FieldAttributes
	default:
		return fmt.Errorf("the column %q is none of id, %s, attributes.KEY and changed_at: rename it with AS", name, catalog.EveryField())
	}
	return nil
}

// owned returns what belongs to the table.
func (l layout) owned(edited catalog.Fields) batch.Linked {
	var owned batch.Linked
	for _, c := range l.columns {
		switch {
		case edited.Has(c.field):
		case c.key != "":
			owned.AttributeKeys = append(owned.AttributeKeys, c.key)
		default:
			owned.Fields |= c.field
		}
	}
	return owned
}

func (l layout) ownedNames(edited catalog.Fields) string {
	var names []string
	for _, c := range l.columns {
		if !edited.Has(c.field) {
			names = append(names, c.name)
		}
	}
	return strings.Join(names, ", ")
}

// selectList has the server write every value as its own clients show it, zeros
// in front included, which the driver's parsing of numbers would not.
func (l layout) selectList() string {
	list := []string{"source.id"}
	for _, c := range l.columns {
		list = append(list, "CONCAT(source.`"+strings.ReplaceAll(c.name, "`", "``")+"`)")
	}
	return strings.Join(list, ", ")
}
