package batch

import (
	"context"
	"errors"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// The codes of a row that changes a field which its author may not.
const (
	CodeFieldForbidden = "field_forbidden" // it is not among OnlyFields
	CodeFieldLinked    = "field_linked"    // the shop's own table owns it
)

// fieldLimits say which fields a batch may change. They judge a row by what it
// does, so it does not matter how the change was asked for.
type fieldLimits struct {
	// only, if not zero, are the fields that the caller is limited to.
	only   catalog.Fields
	linked Linked
}

func (s *Store) limitsOf(ctx context.Context, b Batch, only catalog.Fields) (limits fieldLimits, err error) {
	if limits.only = only; b.Source != FromLink {
		limits.linked, err = s.Linked(ctx)
	}
	return limits, err
}

// check returns a problem for each field that the row may not change.
func (l fieldLimits) check(row *Row) error {
	changed := row.Fields
	if row.Outcome == Created {
		changed = row.New.Diff(catalog.Blank()) | catalog.FieldsWith(catalog.Required)
	}
	var problems []error
	for field := range (changed & l.forbidden()).Each() {
		problems = append(problems, problem.Forbidden(CodeFieldForbidden,
			"This token may not change %s. It is limited to: %s.", field.String(), l.only.String()).On(field.String()))
	}
	// When a sale ceases to set a field, the table's own value shows again.
	changed &^= row.OldOffer &^ row.NewOffer
	for field := range (changed & l.linked.Fields).Each() {
		problems = append(problems, errLinked(field.String()))
	}
	if changed.Has(catalog.FieldAttributes &^ l.linked.Fields) {
		for _, key := range l.linked.changedKeys(row.Old.Attributes, row.New.Attributes) {
			problems = append(problems, errLinked(catalog.AttributePrefix+key))
		}
	}
	return errors.Join(problems...)
}

func errLinked(name string) error {
	return problem.Invalid(CodeFieldLinked, "%s comes from the shop's own table, so change it there.", name).On(name)
}

func (l fieldLimits) forbidden() catalog.Fields {
	if l.only == 0 {
		return 0
	}
	return catalog.EveryField() &^ l.only
}

// restricted returns the fields of which check may refuse a change.
func (l fieldLimits) restricted() catalog.Fields {
	fields := l.forbidden() | l.linked.Fields
	if len(l.linked.AttributeKeys) > 0 {
		fields |= catalog.FieldAttributes
	}
	return fields
}

// refusedRows are the numbers of the rows that have one problem.
type refusedRows struct {
	cause error
	seqs  []int
}

// refusedBy checks the stored rows of a draft, which may be older than the
// limits. It groups those at fault by their problem.
func (s *Store) refusedBy(ctx context.Context, b Batch, limits fieldLimits) (groups []refusedRows, err error) {
	if !b.Fields.Has(limits.restricted()) {
		return nil, nil
	}
	position := map[string]int{}
	for row, err := range s.AllRows(ctx, b.ID, RowFilter{Outcomes: Effective(), fields: limits.restricted()}) {
		if err != nil {
			return nil, err
		}
		cause := limits.check(&row)
		if cause == nil {
			continue
		}
		i, seen := position[cause.Error()]
		if !seen {
			i, position[cause.Error()] = len(groups), len(groups)
			groups = append(groups, refusedRows{cause: cause})
		}
		groups[i].seqs = append(groups[i].seqs, row.Seq)
	}
	return groups, nil
}

// linkedRows finds the rows of a draft that change what the table has come to own.
func (s *Store) linkedRows(ctx context.Context, b Batch) ([]refusedRows, error) {
	limits, err := s.limitsOf(ctx, b, 0)
	if err != nil {
		return nil, err
	}
	return s.refusedBy(ctx, b, limits)
}

// vetFields checks a draft just before its commit. It returns errStale for rows
// that a recheck will fail. The limit of whoever applies it refuses it whole,
// and leaves its rows alone, since someone else may apply them.
func (s *Store) vetFields(ctx context.Context, b Batch, only catalog.Fields) error {
	forbidden, err := s.refusedBy(ctx, b, fieldLimits{only: only})
	if err != nil {
		return err
	}
	if len(forbidden) > 0 {
		return forbidden[0].cause
	}
	linked, err := s.linkedRows(ctx, b)
	if len(linked) > 0 {
		return errStale
	}
	return err
}
