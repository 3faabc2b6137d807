package batch

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/problem"
)

// Stage turns items into a draft, which changes nothing until it is applied.
// A faulty item becomes a row with Problems, not an error.
func (s *Store) Stage(ctx context.Context, spec Spec, items Items) (Batch, error) {
	if err := s.db.CheckPrimary(ctx); err != nil {
		return Batch{}, err
	}
	if err := s.storeDuePlans(ctx); err != nil {
		return Batch{}, err
	}
	b, repeated, err := s.begin(ctx, spec)
	if err != nil || repeated {
		return b, err
	}
	stop := s.startHeartbeat(ctx, b, nil)
	err = newStager(s, b, spec).run(ctx, items)
	stop()
	if err == nil {
		err = s.finishStaging(ctx, b.ID)
	}
	if err != nil {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), staleAfter)
		defer cancel()
		return Batch{}, errors.Join(err, s.discard(cleanup, b.ID, Staging))
	}
	return s.Get(ctx, b.ID)
}

// StageSaleChange is Stage for the rows of a sale that is already planned. An
// item corrects the product's row, adds one, or with LeaveSale removes it.
func (s *Store) StageSaleChange(ctx context.Context, spec Spec, saleID int64, items Items) (Batch, error) {
	return s.stageForSale(ctx, spec, SaleChange, saleID, items)
}

// StageSaleEnd stages the removal of every row that a sale has.
func (s *Store) StageSaleEnd(ctx context.Context, spec Spec, saleID int64) (Batch, error) {
	var ids []int64
	err := liveOffers(s.db.WithContext(ctx), saleID).Order("product_id").Pluck("product_id", &ids).Error
	if err != nil {
		return Batch{}, err
	}
	return s.stageForSale(ctx, spec, SaleEnd, saleID, forEach(ids, Item{LeaveSale: true}))
}

func (s *Store) stageForSale(ctx context.Context, spec Spec, kind Kind, saleID int64, items Items) (Batch, error) {
	plan, err := s.Get(ctx, saleID)
	if err != nil {
		return Batch{}, err
	}
	if plan.SaleID != saleID {
		return Batch{}, fmt.Errorf("batch %d has planned no sale", saleID)
	}
	spec.kind, spec.saleID, spec.StartsAt, spec.EndsAt = kind, saleID, plan.StartsAt, plan.EndsAt
	return s.Stage(ctx, spec, items)
}

// forEach streams the same item for each of ids.
func forEach(ids []int64, item Item) Items {
	return func(yield func(Item, error) bool) {
		for _, item.ID = range ids {
			if !yield(item, nil) {
				return
			}
		}
	}
}

// begin stores the batch's header, or finds the batch that has the spec's key.
func (s *Store) begin(ctx context.Context, spec Spec) (b Batch, repeated bool, err error) {
	for {
		if b, err = s.byKey(ctx, spec); err != nil {
			return Batch{}, false, err
		}
		switch b.State {
		case "":
			if b, err = spec.header(s.db.Now()); err != nil {
				return Batch{}, false, err
			}
			if err = s.checkUpgraded(ctx, b); err != nil {
				return Batch{}, false, err
			}
			if err = s.db.WithContext(ctx).Create(&b).Error; !errors.Is(err, gorm.ErrDuplicatedKey) {
				return b, false, err
			}
		case Staging:
			if err := loop.Sleep(ctx, pollEvery); err != nil {
				return Batch{}, false, err
			}
		default:
			return b, true, nil
		}
	}
}

func (s *Store) byKey(ctx context.Context, spec Spec) (b Batch, err error) {
	if spec.Key == "" {
		return b, nil
	}
	err = s.db.WithContext(ctx).Where("request_key = ?", spec.requestKey()).Find(&b).Error
	if err == nil && b.ID != 0 && b.RequestHash != hashOf(spec.Request) {
		err = problem.Invalid("idempotency_key_reused", "This key was already used for another request, which made batch %s.", number(b.ID))
	}
	return b, err
}

func (s *Store) finishStaging(ctx context.Context, id int64) error {
	columns, err := countRows(s.db.WithContext(ctx), id)
	if err != nil {
		return err
	}
	columns["state"] = Draft
	result := inState(s.db.WithContext(ctx), id, Staging).Updates(columns)
	if result.Error == nil && result.RowsAffected == 0 {
		return errInterrupted()
	}
	return result.Error
}

// Discard drops a batch that has not been applied, and frees its key.
func (s *Store) Discard(ctx context.Context, id int64) error {
	if err := s.db.CheckPrimary(ctx); err != nil {
		return err
	}
	if err := s.discard(ctx, id, Draft, Failed); err != nil {
		return err
	}
	b, err := s.Get(ctx, id)
	if err == nil && b.State != Discarded {
		return errNotDraft(id)
	}
	return err
}

func (s *Store) discard(ctx context.Context, id int64, from ...State) error {
	db := s.db.WithContext(ctx)
	result := inState(db, id, from...).Updates(map[string]any{"state": Discarded, "request_key": nil})
	if result.Error != nil || result.RowsAffected == 0 {
		return result.Error
	}
	var last int
	err := RowFilter{}.in(db, id).Select("COALESCE(MAX(seq), 0)").Scan(&last).Error
	for ; err == nil && last > 0; last -= applyChunk {
		err = db.Where("batch_id = ? AND seq BETWEEN ? AND ?", id, last-applyChunk+1, last).Delete(&Row{}).Error
	}
	return err
}
