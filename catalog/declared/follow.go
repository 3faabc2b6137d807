package declared

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/problem"
)

// A fieldCursor says how far the index has followed the change log.
type fieldCursor struct {
	ID int
	// Position is the last entry that is done, and Seq the last row of the next.
	Position int64
	Seq      int
}

func (fieldCursor) TableName() string { return "shelflife_field_cursor" }

// A logged batch is one that changed attributes or created products.
type logged struct{ Position, BatchID int64 }

// nextLogged returns the first such batch between two positions, or zero.
func nextLogged(tx *gorm.DB, after, upTo int64) (next logged, err error) {
	err = tx.Raw(`SELECT position, batch_id FROM shelflife_changes c WHERE position > ? AND position <= ? AND cause = ?
		AND (SELECT b.fields FROM shelflife_batches b WHERE b.id = c.batch_id) & ? <> 0 ORDER BY position LIMIT 1`,
		after, upTo, changelog.BatchApplied, int64(catalog.FieldAttributes)).Scan(&next).Error
	return next, err
}

func logHead(tx *gorm.DB) (position int64, err error) {
	err = tx.Raw("SELECT COALESCE(MAX(position), 0) FROM shelflife_changes").Scan(&position).Error
	return position, err
}

func (ix *index) moveCursor(position int64, seq int) error {
	if position == ix.cursor.Position && seq == ix.cursor.Seq {
		return nil
	}
	return ix.tx.Model(&ix.cursor).Updates(map[string]any{"position": position, "seq": seq}).Error
}

func (ix *index) skipLog() error {
	head, err := logHead(ix.tx)
	if err != nil {
		return err
	}
	return ix.moveCursor(head, 0)
}

// follow indexes a chunk of the next batch in the log, and reports whether there was one.
func (ix *index) follow() (found bool, err error) {
	head, err := logHead(ix.tx)
	if err != nil {
		return false, err
	}
	next, err := nextLogged(ix.tx, ix.cursor.Position, head)
	switch {
	case err != nil:
		return false, err
	case next.BatchID == 0:
		return false, ix.moveCursor(head, 0)
	}
	var rows []batch.Version
	err = ix.tx.Model(&batch.Row{}).Where("batch_id = ? AND seq > ? AND outcome IN ? AND fields & ? <> 0",
		next.BatchID, ix.cursor.Seq, batch.Effective(), int64(catalog.FieldAttributes)).Order("seq").Limit(chunk).Find(&rows).Error
	if err != nil {
		return false, err
	}
	ids := make([]int64, len(rows))
	for i, row := range rows {
		ids[i] = row.ProductID
	}
	if err := ix.update(ix.fields, ids); err != nil {
		return false, err
	}
	if len(rows) < chunk {
		return true, ix.moveCursor(next.Position, 0)
	}
	return true, ix.moveCursor(next.Position-1, rows[chunk-1].Seq)
}

// catchUpTimeout is how long a filter waits for the index.
const catchUpTimeout = 5 * time.Second

// CatchUp returns once the index has every batch that was logged before the call,
// and does that work itself if need be. Call it before filtering, so that nobody
// selects products by values that they have just changed.
func (s *Store) CatchUp(ctx context.Context) error {
	head, err := logHead(s.db.WithContext(ctx))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	for behind := true; behind && err == nil; {
		if behind, err = s.isBehind(ctx, head); behind {
			err = s.locked(ctx, func(ix *index) error {
				_, err := ix.follow()
				return err
			})
		}
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return problem.Conflict("index_behind", "The filters are still catching up with a large change. Try again in a moment.")
	}
	return err
}

// isBehind takes no lock, so that filters seldom wait for each other.
func (s *Store) isBehind(ctx context.Context, head int64) (bool, error) {
	var cursor fieldCursor
	if err := s.db.WithContext(ctx).Take(&cursor, 1).Error; err != nil {
		return false, err
	}
	next, err := nextLogged(s.db.WithContext(ctx), cursor.Position, head)
	return next.BatchID != 0, err
}
