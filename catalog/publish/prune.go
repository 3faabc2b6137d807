package publish

import (
	"context"
	"time"
)

// rowsPerDelete keeps each statement's locks short.
const rowsPerDelete = 500

// Prune deletes the times of each product, and the rows that changed nothing,
// from the confirmed batches that were applied, and passed their ceiling, between
// the two times. A batch keeps its counts and its own time, which then stands
// for its products.
func (p *Publisher) Prune(ctx context.Context, since, before time.Time) error {
	db := p.db.WithContext(ctx)
	for {
		var ids []int64
		err := db.Model(&promise{}).Where("pruned = ? AND ceiling_at < ? AND next_at = 0", false, instantOf(before)).
			Where("applied_at > ?", instantOf(since)).
			Limit(idsPerQuery).Pluck("batch_id", &ids).Error
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			return db.Where("lasts_until > ? AND lasts_until < ?", instantOf(since), instantOf(before)).Delete(&promiseDoubt{}).Error
		}
		for _, id := range ids {
			if err := p.prune(ctx, id); err != nil {
				return err
			}
		}
	}
}

// prune marks the batch last, so that the next call ends what a crash left.
func (p *Publisher) prune(ctx context.Context, batchID int64) error {
	if err := p.batches.PruneUnchanged(ctx, batchID); err != nil {
		return err
	}
	db := p.db.WithContext(ctx)
	for {
		var ids []int64
		if err := db.Model(&promiseRow{}).Where("batch_id = ?", batchID).Limit(rowsPerDelete).Pluck("product_id", &ids).Error; err != nil {
			return err
		}
		if len(ids) == 0 {
			return db.Model(&promise{BatchID: batchID}).Update("pruned", true).Error
		}
		if err := db.Where("batch_id = ? AND product_id IN ?", batchID, ids).Delete(&promiseRow{}).Error; err != nil {
			return err
		}
	}
}
