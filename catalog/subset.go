package catalog

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/problem"
)

// A Subset narrows a Filter.
type Subset struct {
	// IDs, unless nil, are the only products that can match. They exist, and are distinct.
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
		list := []byte("NULL") // written out, since placeholders are limited
		for _, id := range s.IDs {
			list = strconv.AppendInt(append(list, ','), id, 10)
		}
		tx = tx.Where(clause.Expr{SQL: "id IN (" + strings.TrimPrefix(string(list), "NULL,") + ")"})
	}
	for _, value := range s.Values {
		tx = tx.Where("id IN (SELECT product_id FROM shelflife_field_values WHERE field_id = ? AND ?)", value.fieldID, value.terms)
	}
	return tx
}

// knownCount returns the number of matches, if the filter only lists ids.
func (f Filter) knownCount() (count int, known bool) {
	if f.Subset == nil || f.Subset.IDs == nil || f.Subset.Values != nil || f != (Filter{Subset: f.Subset}) {
		return 0, false
	}
	return len(f.Subset.IDs), true
}

// intersect returns a subset of the same products that is quicker to list.
//
// The database joins two filters by a seek for each match of the first, once to
// count and once to sort. Reading the matches of both in order, and comparing them
// here, takes under half of that time.
func (s *Store) intersect(ctx context.Context, subset *Subset) (*Subset, error) {
	const readUpTo, listUpTo = 250_000, 50_000
	if subset == nil || subset.IDs != nil || len(subset.Values) < 2 {
		return subset, nil
	}
	matches := make([][]int64, len(subset.Values))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(2)
	for i, value := range subset.Values {
		reads.Go(func() (err error) {
			matches[i], err = s.matchesOf(ctx, value, readUpTo+1)
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	quicker := &Subset{}
	for i, ids := range matches {
		switch {
		case len(ids) > readUpTo:
			quicker.Values = append(quicker.Values, subset.Values[i])
		case quicker.IDs == nil:
			quicker.IDs = ids
		default:
			quicker.IDs = keepCommon(quicker.IDs, ids)
		}
	}
	if len(quicker.IDs) > listUpTo {
		return subset, nil
	}
	return quicker, nil
}

// matchesOf returns the ids of up to limit matches, sorted, and never nil.
func (s *Store) matchesOf(ctx context.Context, value ValueFilter, limit int) ([]int64, error) {
	ids := []int64{}
	query := s.db.Session(&gorm.Session{DryRun: true}).
		Raw("SELECT product_id FROM shelflife_field_values WHERE field_id = ? AND ? LIMIT ?", value.fieldID, value.terms, limit).Statement
	err := s.eachNumber(ctx, func(id int64) { ids = append(ids, id) }, query.SQL.String(), query.Vars...)
	slices.Sort(ids)
	return ids, err
}

// keepCommon removes from ids those that others lacks. Both are sorted.
func keepCommon(ids, others []int64) []int64 {
	common := ids[:0]
	for _, id := range ids {
		for len(others) > 0 && others[0] < id {
			others = others[1:]
		}
		if len(others) > 0 && others[0] == id {
			common = append(common, id)
		}
	}
	return common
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
