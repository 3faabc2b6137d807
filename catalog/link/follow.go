package link

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/problem"
)

// follow takes one page of the change log, and queues the products that need
// writing back. The queue and the position are stored together, so a row that
// cannot be written holds up neither the log nor any other row.
func (r *run) follow(ctx context.Context) (more bool, err error) {
	page, err := r.changes.Read(ctx, r.position, pageSize)
	if problem.HasCode(err, changelog.CodeUnknownCursor) {
		// A comparison queues whatever differs from what was last written.
		defer r.compareSoon.Store(true)
		page.Next, err = r.changes.Head(ctx)
	}
	if err != nil || page.Next == r.position {
		return false, err
	}
	var ids []int64
	for _, change := range page.Changes {
		ids = append(ids, change.ID)
	}
	slices.Sort(ids)
	if err := r.exclusively(ctx, func() error { return r.enqueue(ctx, slices.Compact(ids), page.Next) }); err != nil {
		return false, err
	}
	r.position = page.Next
	return page.More, nil
}

func (r *run) enqueue(ctx context.Context, ids []int64, position changelog.Cursor) error {
	pairs, err := r.loadOurs(ctx, ids)
	if err != nil {
		return err
	}
	var noted []int64
	now := r.db.Now()
	for _, p := range pairs {
		if p.stored.isLinked() && p.exists() {
			if p.next.follow(snapshotOf(p.product, now), r.update.fields, now); p.next.Attempts > 0 {
				p.next.DueAt = &now // the table may take the new value
			}
		}
		if len(p.stored.notes) > 0 {
			noted = append(noted, p.id)
		}
	}
	return r.save(ctx, pairs, func(tx *gorm.DB) error {
		if err := tx.Model(&Note{}).Where("product_id IN ?", noted).Update("recheck", true).Error; err != nil {
			return err
		}
		return theLink(tx).Update("position", position.String()).Error
	})
}
