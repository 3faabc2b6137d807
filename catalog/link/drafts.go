package link

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
)

// What waits for a person is kept in notes, and a draft is made of them once. If a
// person discards it, the notes stay, so it is not made again. If one of its rows
// changes, the link discards it, so that nobody applies what the table no longer says.

// draftRows limits a draft, so that it is staged within one round.
const draftRows = 20_000

// draftHeld makes drafts of the notes that are in none.
func (r *run) draftHeld(ctx context.Context) error {
	return r.exclusively(ctx, func() error {
		if err := r.discardUnwanted(ctx); err != nil {
			return err
		}
		for _, kind := range heldKinds {
			if err := r.draft(ctx, kind); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *run) draft(ctx context.Context, kind Kind) error {
	var ids []int64
	err := r.db.WithContext(ctx).Model(&Note{}).Where("kind = ? AND batch_id = 0", kind).Order("product_id").Limit(draftRows).Pluck("product_id", &ids).Error
	if err != nil || len(ids) == 0 {
		return err
	}
	draft, err := r.batches.Stage(ctx, linkSpec, r.itemsOfNotes(ctx, kind, ids))
	if err != nil {
		return err
	}
	err = r.write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&Note{}).Where("kind = ? AND batch_id = 0 AND product_id <= ?", kind, ids[len(ids)-1]).Update("batch_id", draft.ID).Error
	})
	if err != nil {
		return err
	}
	// The link asks, so that one person's approval is enough.
	_, err = r.batches.RequestApproval(ctx, draft, batch.Options{Confirm: true, SkipErrors: true})
	return err
}

// itemsOfNotes asks for the values that the notes hold.
func (s *Store) itemsOfNotes(ctx context.Context, kind Kind, ids []int64) batch.Items {
	return func(yield func(batch.Item, error) bool) {
		for chunk := range slices.Chunk(ids, idsPerQuery) {
			var found notes
			if err := s.db.WithContext(ctx).Where("kind = ? AND product_id IN ?", kind, chunk).Order("product_id").Find(&found).Error; err != nil {
				yield(batch.Item{}, err)
				return
			}
			for _, n := range found {
				if !yield(batch.Item{ID: n.ProductID, Set: n.Theirs}, nil) {
					return
				}
			}
		}
	}
}

// waitingDraftsOf returns those of the notes' drafts that could still be applied.
func (s *Store) waitingDraftsOf(ctx context.Context, all notes) (waiting []int64, err error) {
	var ids []int64
	for _, n := range all {
		if n.BatchID != 0 && !slices.Contains(ids, n.BatchID) {
			ids = append(ids, n.BatchID)
		}
	}
	if ids != nil {
		err = s.waitingDrafts(ctx).Where("id IN ?", ids).Pluck("id", &waiting).Error
	}
	return waiting, err
}

func (s *Store) waitingDrafts(ctx context.Context) *gorm.DB {
	return s.db.WithContext(ctx).Model(&batch.Batch{}).Where("state IN ? AND source = ?", []batch.State{batch.Draft, batch.Failed, batch.AwaitingApproval}, batch.FromLink)
}

// discardUnwanted discards the link's drafts that no note is in: those that are
// outdated, and those that an instance left when it was killed.
func (s *Store) discardUnwanted(ctx context.Context) error {
	var ids []int64
	err := s.waitingDrafts(ctx).Where("NOT EXISTS (SELECT 1 FROM shelflife_link_notes WHERE kind IN ? AND batch_id = shelflife_batches.id)", heldKinds).Pluck("id", &ids).Error
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := s.batches.Discard(ctx, id)
		if problem.HasCode(err, "batch_not_draft") {
			err = s.batches.Withdraw(ctx, id, actor)
		}
		if err != nil && !problem.HasCode(err, "batch_not_waiting") {
			return err
		}
	}
	return nil
}
