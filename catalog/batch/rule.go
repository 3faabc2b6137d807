package batch

import (
	"context"
	"errors"
	"slices"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Rule is one change for many products.
type Rule struct {
	Price PriceRule
	// Set gives every product the same values, such as a tag or a status.
	Set catalog.Patch
	// Attributes is Set for declared fields, by key. A blank removes its key.
	Attributes map[string]string
}

// Selection is the products that a rule acts on: all that Filter matches if it
// is not nil, and otherwise IDs; but none of Except.
type Selection struct {
	IDs    []int64
	Filter *catalog.Filter
	Except []int64
}

// StageRule stages a rule over a selection.
func (s *Store) StageRule(ctx context.Context, spec Spec, selection Selection, rule Rule) (Batch, error) {
	item, err := rule.item()
	if err = errors.Join(err, s.checkAttributes(ctx, rule.Attributes)); err != nil {
		return Batch{}, err
	}
	ids := slices.Clone(selection.IDs)
	if selection.Filter != nil {
		if ids, err = s.products.IDs(ctx, *selection.Filter, s.MaxRows()+len(selection.Except)+1); err != nil {
			return Batch{}, err
		}
	}
	except := slices.Sorted(slices.Values(selection.Except))
	ids = slices.DeleteFunc(ids, func(id int64) bool {
		_, excepted := slices.BinarySearch(except, id)
		return excepted
	})
	if err := s.CheckSize(len(ids)); err != nil {
		return Batch{}, err
	}
	return s.Stage(ctx, spec, forEach(ids, item))
}

// item checks the rule, and returns it as an item that lacks only a product.
func (r Rule) item() (Item, error) {
	price, err := r.Price.compile()
	if err = errors.Join(err, r.Set.Check()); err == nil && price == nil && len(r.Set)+len(r.Attributes) == 0 {
		err = problem.Invalid("empty_rule", "Choose at least one thing to change.")
	}
	return Item{Set: r.Set, Attributes: r.Attributes, price: price}, err
}
