package listview

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Parameters of the list's query. A declared field filters under its Name.
const (
	// ListParam is the id of a PastedList.
	ListParam = "list"
	// MisfitParam is the key of a field, and picks the products whose value does not fit it.
	MisfitParam = "misfit"
)

// Subset returns the products to which a query narrows the list, or nil if it does
// not. A filter that cannot be honoured is a problem: passing over it would select
// more products than were meant.
func (s *Store) Subset(ctx context.Context, query url.Values) (*catalog.Subset, error) {
	values, err := s.valueFilters(ctx, query)
	if err == nil && values != nil {
		err = s.fields.CatchUp(ctx)
	}
	if err != nil || values == nil && query.Get(ListParam) == "" {
		return nil, err
	}
	subset := &catalog.Subset{Values: values}
	if query.Get(ListParam) != "" {
		list, err := s.List(ctx, query.Get(ListParam))
		if err != nil {
			return nil, err
		}
		subset.IDs = list.ProductIDs
	}
	return subset, nil
}

func (s *Store) valueFilters(ctx context.Context, query url.Values) (filters []catalog.ValueFilter, err error) {
	texts := map[string]string{}
	for name := range query {
		if key, ok := catalog.AttributeKey(name); ok && strings.TrimSpace(query.Get(name)) != "" {
			texts[key] = query.Get(name)
		}
	}
	if len(texts) == 0 && query.Get(MisfitParam) == "" {
		return nil, nil
	}
	fields, err := s.products.DeclaredFields(ctx)
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		field, err := readyField(fields, key)
		filter, fault := field.Matching(texts[key])
		if err == nil && fault != nil {
			err = fault
		}
		filters, problems = append(filters, filter), append(problems, err)
	}
	if key := query.Get(MisfitParam); key != "" {
		field, err := readyField(fields, key)
		filters, problems = append(filters, field.Misfits()), append(problems, err)
	}
	return filters, errors.Join(problems...)
}

func readyField(fields catalog.DeclaredFields, key string) (catalog.DeclaredField, error) {
	switch field, ok := fields.Of(key); {
	case !ok:
		return field, catalog.NotDeclared(key)
	case !field.Ready:
		return field, problem.Conflict("field_not_ready", "The products' values for %s are still being read, so it cannot filter yet.", field.Label).On(field.Name())
	default:
		return field, nil
	}
}
