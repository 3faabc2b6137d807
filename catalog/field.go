package catalog

import (
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Fields is a set of the fields of Values. The constants are the sets of one.
type Fields uint16

// The fields. Their bits are stored, so add new ones at the end.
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

	// AllFields is every field.
	AllFields Fields = 1<<iota - 1
	// RequiredFields are those that a new product must be given.
	RequiredFields = FieldSKU | FieldName | FieldPrice | FieldCurrency
	// SaleFields are those that a timed sale may set.
	SaleFields = FieldPrice | FieldCampaignTag | FieldWeight | FieldFlashSale
)

var fieldNames = [...]string{
	"sku", "name", "description", "price", "currency", "floor_price",
	"campaign_tag", "weight", "flash_sale", "attributes", "status",
}

// FieldNamed returns the field whose String is name.
func FieldNamed(name string) (field Fields, ok bool) {
	if i := slices.Index(fieldNames[:], name); i >= 0 {
		return 1 << i, true
	}
	return 0, false
}

// Has reports whether f holds any of fields.
func (f Fields) Has(fields Fields) bool { return f&fields != 0 }

// Each yields the fields of the set one by one.
func (f Fields) Each() iter.Seq[Fields] {
	return func(yield func(Fields) bool) {
		for rest := f & AllFields; rest != 0; rest &= rest - 1 {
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
		names = append(names, fieldNames[bits.TrailingZeros16(uint16(field))])
	}
	return strings.Join(names, ", ")
}

// Diff returns the fields in which v and other differ.
func (v Values) Diff(other Values) Fields {
	var differing Fields
	for field := range AllFields.Each() {
		if v.With(field, other) != v {
			differing |= field
		}
	}
	return differing
}

// With returns v with the given fields taken from source.
func (v Values) With(fields Fields, source Values) Values {
	take(fields.Has(FieldSKU), &v.SKU, source.SKU)
	take(fields.Has(FieldName), &v.Name, source.Name)
	take(fields.Has(FieldDescription), &v.Description, source.Description)
	take(fields.Has(FieldPrice), &v.Price, source.Price)
	take(fields.Has(FieldCurrency), &v.Currency, source.Currency)
	take(fields.Has(FieldFloorPrice), &v.FloorPrice, source.FloorPrice)
	take(fields.Has(FieldCampaignTag), &v.CampaignTag, source.CampaignTag)
	take(fields.Has(FieldWeight), &v.Weight, source.Weight)
	take(fields.Has(FieldFlashSale), &v.FlashSale, source.FlashSale)
	take(fields.Has(FieldAttributes), &v.Attributes, source.Attributes)
	take(fields.Has(FieldStatus), &v.Status, source.Status)
	return v
}

func take[T any](wanted bool, into *T, value T) {
	if wanted {
		*into = value
	}
}

// Text returns one field in the plain form that the API uses.
func (v Values) Text(field Fields) string {
	switch field {
	case FieldSKU:
		return v.SKU
	case FieldName:
		return v.Name
	case FieldDescription:
		return v.Description
	case FieldPrice:
		return v.PriceText()
	case FieldCurrency:
		return string(v.Currency)
	case FieldFloorPrice:
		return v.Currency.Format(v.FloorPrice)
	case FieldCampaignTag:
		return v.CampaignTag
	case FieldWeight:
		return strconv.Itoa(v.Weight)
	case FieldFlashSale:
		return strconv.FormatBool(v.FlashSale)
	case FieldAttributes:
		return v.Attributes
	case FieldStatus:
		return string(v.Status)
	default:
		return ""
	}
}
