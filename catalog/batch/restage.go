package batch

import (
	"context"
	"errors"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Restage replaces a draft with one that asks for the same new values on top of
// the products as they are now, which settles its conflicts with later edits.
// A rule is not worked out again: the values are those that were previewed, so
// the draft keeps its author. actor is the author of a new undo or end of a sale.
func (s *Store) Restage(ctx context.Context, id int64, actor string) (Batch, error) {
	old, err := s.Get(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	if !old.State.Pending() {
		return Batch{}, errNotDraft(id)
	}
	return s.restage(ctx, old, actor, Row.asItem)
}

func (s *Store) restage(ctx context.Context, old Batch, actor string, itemOf func(Row) Item) (draft Batch, err error) {
	spec := Spec{Actor: actor, Source: old.Source, Note: old.Note, File: old.File, StartsAt: old.StartsAt, EndsAt: old.EndsAt, kind: old.Kind, saleID: old.SaleID}
	spec.EffectiveAt = old.EffectiveAt
	if old.Kind == SalePlan && old.StartsAt.Equal(old.CreatedAt) && old.EndsAt != nil {
		spec.StartsAt = nil // it was to start at once
	}
	switch {
	case old.UndoOf != 0:
		draft, err = s.StageUndo(ctx, spec, old.UndoOf)
	case old.Kind == SaleEnd:
		draft, err = s.StageSaleEnd(ctx, spec, old.SaleID)
	default:
		if spec.Actor, spec.Maker = old.Actor, old.Maker; old.Created > 0 {
			spec.Mode = Upsert
		}
		draft, err = s.Stage(ctx, spec, func(yield func(Item, error) bool) {
			for row, err := range s.AllRows(ctx, old.ID, RowFilter{}) {
				if !yield(itemOf(row), err) {
					return
				}
			}
		})
	}
	if err != nil {
		return Batch{}, err
	}
	return draft, s.discard(ctx, old.ID, Draft, Failed)
}

func (r Row) asItem() Item {
	item := Item{Line: r.Line, ID: r.ProductID, Set: catalog.Patch{}, LeaveSale: r.OldOffer != 0 && r.NewOffer == 0, guards: r.Guards & AgainstRule, restaged: true}
	if item.ID == 0 {
		item.SKU = r.New.SKU
	}
	for field := range r.Fields.Each() {
		item.Set[field] = r.New.Text(field)
	}
	item.askByKey(r)
	for _, p := range r.Problems {
		if p.Code != CodeStale && p.Code != codeSaleOverlap && p.Code != codePlanClash { // staging decides these anew
			item.Problem = errors.Join(item.Problem, p)
		}
	}
	if r.Fields.Is(catalog.Money) && !item.LeaveSale {
		item.Check = func(next catalog.Values) *problem.Error {
			if next.Currency == r.New.Currency {
				return nil
			}
			return problem.Invalid("currency_changed", "The product is now priced in %s, not %s.", string(next.Currency), string(r.New.Currency)).On("price")
		}
	}
	return item
}

func errNotDraft(id int64) error {
	return problem.Conflict("batch_not_draft", "Batch %s is no longer a draft.", number(id))
}
