package catalog

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
)

// Fields is a set of the fields of Values. The constants are the sets of one.
type Fields uint16

// The fields. Their bits are stored, so add new ones at the end, here and in fieldTable.
const (
	FieldSKU Fields = 1 << iota
	FieldName
	FieldDescription
	FieldPrice
	FieldCurrency
	FieldFloorPrice
	FieldCampaignTag
	FieldWeight
	FieldFlashSale
	FieldAttributes
	FieldStatus
	FieldCost

	// AllFields is the first eleven fields, which a stored digest covers. It
	// never grows: EveryField and FieldsWith do.
	AllFields Fields = 1<<11 - 1
	// RequiredFields are those of AllFields that a new product must be given.
	RequiredFields = FieldSKU | FieldName | FieldPrice | FieldCurrency
	// SaleFields are those of AllFields that a timed sale may set.
	SaleFields = FieldPrice | FieldCampaignTag | FieldWeight | FieldFlashSale
)

// EveryField returns the set of all fields.
func EveryField() Fields { return everyField }

// FieldsWith returns the fields that have any of traits.
func FieldsWith(traits Traits) Fields {
	var fields Fields
	for i := range fieldTable {
		if fieldTable[i].traits&traits != 0 {
			fields |= 1 << i
		}
	}
	return fields
}

// FieldNamed returns the field whose String is name.
func FieldNamed(name string) (field Fields, ok bool) {
	for i := range fieldTable {
		if fieldTable[i].name == name {
			return 1 << i, true
		}
	}
	return 0, false
}

// ParseFields is the inverse of String. It needs at least one name.
func ParseFields(names string) (Fields, error) {
	var fields Fields
	for name := range strings.SplitSeq(names, ",") {
		field, ok := FieldNamed(strings.TrimSpace(name))
		if !ok {
			return 0, problem.Invalid("unknown_field", "“%s” is not a field. The fields are: %s.", Excerpt(name), everyField.String()).On("fields")
		}
		fields |= field
	}
	return fields, nil
}

// spec returns the description of a single field.
func (f Fields) spec() *fieldSpec { return &fieldTable[bits.TrailingZeros16(uint16(f))] }

func (f Fields) isSingle() bool { return f.Has(everyField) && f&(f-1) == 0 }

// Has reports whether f holds any of fields.
func (f Fields) Has(fields Fields) bool { return f&fields != 0 }

// Is reports whether a field of f has any of traits.
func (f Fields) Is(traits Traits) bool { return f.Has(FieldsWith(traits)) }

// Label returns what people call a single field.
func (f Fields) Label() i18n.Text {
	if !f.isSingle() {
		return ""
	}
	return f.spec().label
}

// Each yields the fields of the set one by one.
func (f Fields) Each() iter.Seq[Fields] {
	return func(yield func(Fields) bool) {
		for rest := f & everyField; rest != 0; rest &= rest - 1 {
			if !yield(rest & -rest) {
				return
			}
		}
	}
}

// String lists the fields by the names that forms, the API and the database
// share, such as "price, flash_sale".
func (f Fields) String() string {
	var names []string
	for field := range f.Each() {
		names = append(names, field.spec().name)
	}
	return strings.Join(names, ", ")
}

// Diff returns the fields in which v and other differ.
func (v Values) Diff(other Values) Fields {
	var differing Fields
	for field := range everyField.Each() {
		if !field.spec().equal(&v, &other) {
			differing |= field
		}
	}
	return differing
}

// With returns v with the given fields taken from source.
func (v Values) With(fields Fields, source Values) Values {
	for field := range fields.Each() {
		field.spec().assign(&v, &source)
	}
	return v
}

// Text returns one field in the plain form that the API uses.
func (v Values) Text(field Fields) string {
	if !field.isSingle() {
		return ""
	}
	return field.spec().format(&v)
}

// Unset returns the optional amounts that v lacks. They are stored as zero, and
// shown as blanks.
func (v Values) Unset() Fields {
	return FieldsWith(Money) & FieldsWith(Clearable) &^ v.Diff(Values{})
}
