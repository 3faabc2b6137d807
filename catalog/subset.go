package catalog

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/problem"
)

// A Subset narrows a Filter.
type Subset struct {
	// IDs, unless nil, are the only products that can match.
	IDs []int64
	// Values must all match. They are looked up in shelflife_field_values, which
	// package declared keeps.
	Values []ValueFilter
}

// A ValueFilter picks products by one declared field.
type ValueFilter struct {
	fieldID int64
	terms   clause.Expr
}

func (s *Subset) narrow(tx *gorm.DB) *gorm.DB {
	if s == nil {
		return tx
	}
	if s.IDs != nil {
		tx = tx.Where("id IN ?", s.IDs)
	}
	for _, value := range s.Values {
		tx = tx.Where("id IN (SELECT product_id FROM shelflife_field_values WHERE field_id = ? AND ?)", value.fieldID, value.terms)
	}
	return tx
}

// misfitTerm stands in the index for every value that does not fit its type.
const misfitTerm = ""

// Term returns what the field's index holds for a stored value. It is not ok for a blank.
func (f DeclaredField) Term(value Attribute) (term string, ok bool) {
	f.Type = f.indexType()
	switch text := f.Text(value); {
	case text == "":
		return "", false
	case f.Check(value) != nil:
		return misfitTerm, true
	case f.Type == NumberType:
		number, _ := parseNumber(text)
		return numberTerm(number), true
	default:
		return text, true
	}
}

// numberTerm returns a text that sorts as the number does.
func numberTerm(number Attribute) string {
	parsed, _ := strconv.ParseFloat(string(number), 64) // it has been checked
	const sign = 1 << 63
	bits := math.Float64bits(parsed) | sign
	if parsed < 0 {
		bits = ^bits
	}
	return fmt.Sprintf("%016x", bits)
}

// Matching returns the filter for the products that have a value. A number also
// takes a range, such as 5..10, of which either end may be left out.
func (f DeclaredField) Matching(text string) (ValueFilter, *problem.Error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange || f.Type != NumberType {
		value, err := f.Parse(text)
		term, _ := f.Term(value)
		return ValueFilter{f.ID, gorm.Expr("term = ?", term)}, err
	}
	ends := [2]string{strings.Repeat("0", 16), strings.Repeat("f", 16)}
	for i, end := range [2]string{from, to} {
		number, err := f.Parse(end)
		if err != nil {
			return ValueFilter{}, err
		}
		if number != "" {
			ends[i] = numberTerm(number)
		}
	}
	return ValueFilter{f.ID, gorm.Expr("term BETWEEN ? AND ?", ends[0], ends[1])}, nil
}

// Misfits returns the filter for the products whose value does not fit the field.
func (f DeclaredField) Misfits() ValueFilter {
	if f.Type == ChoiceType {
		return ValueFilter{f.ID, gorm.Expr("term NOT IN ?", f.Choices)}
	}
	return ValueFilter{f.ID, gorm.Expr("term = ?", misfitTerm)}
}

// IndexesAs reports whether two declarations give every value the same Term.
func (f DeclaredField) IndexesAs(other DeclaredField) bool { return f.indexType() == other.indexType() }

// indexType counts a choice as text, so that changing the choices needs no new index.
func (f DeclaredField) indexType() FieldType {
	if f.Type == ChoiceType {
		return TextType
	}
	return f.Type
}
