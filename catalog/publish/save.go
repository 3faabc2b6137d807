package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/database"
)

var errConflict = errors.New("the promise has a later revision")

// rowsPerInsert keeps the placeholders few: SQLite's driver is slow to bind many.
const rowsPerInsert = 100

// record replaces the stored rows with what looks have made of them.
func (p *Publisher) record(ctx context.Context, g group, stored, rows []promiseRow) error {
	byID := g.byID()
	for _, r := range stored {
		byID[r.BatchID].Counts.add(r, -1)
	}
	for _, r := range rows {
		byID[r.BatchID].Counts.add(r, +1)
	}
	return p.save(ctx, g, rows)
}

// save stores promises and some of their rows. A promise to which another write
// came first is left out, and makes it return errConflict. The others are stored.
func (p *Publisher) save(ctx context.Context, g group, rows []promiseRow) error {
	if len(g) == 0 {
		return nil
	}
	var saved group
	err := p.db.Write(ctx, func(tx *gorm.DB) (err error) {
		if saved, err = lockUnchanged(tx, g); err != nil || len(saved) == 0 {
			return err
		}
		locked := saved.byID()
		if err := upsert(tx, slices.DeleteFunc(slices.Clone(rows), func(r promiseRow) bool { return locked[r.BatchID] == nil })); err != nil {
			return err
		}
		return p.store(tx, saved)
	})
	if err != nil {
		return fmt.Errorf("store the promises of %d batches from batch %d: %w", len(g), g[0].BatchID, err)
	}
	byID := g.byID()
	for _, pr := range saved {
		*byID[pr.BatchID] = *pr
	}
	if len(saved) < len(g) {
		return errConflict
	}
	return nil
}

// lockUnchanged locks a group's promises, and returns the next revision of those
// that are still as they were read. They are copies, since tx may yet fail.
func lockUnchanged(tx *gorm.DB, g group) (group, error) {
	var stored []promise
	err := database.ForUpdate(tx).Select("batch_id", "revision").
		Where("batch_id IN ?", g.ids()).Order("batch_id").Find(&stored).Error
	var unchanged group
	byID := g.byID()
	for _, current := range stored {
		if next := *byID[current.BatchID]; next.Revision == current.Revision {
			next.Revision++
			unchanged = append(unchanged, &next)
		}
	}
	return unchanged, err
}

func upsert[T any](tx *gorm.DB, records []T) error {
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(records, rowsPerInsert).Error
}

// store schedules and writes promises that tx has locked, and with them their
// batches' states, so that the two never disagree.
func (p *Publisher) store(tx *gorm.DB, g group) error {
	ends, err := endsOf(tx, g)
	if err != nil {
		return err
	}
	for _, pr := range g {
		p.schedule(pr, ends[pr.BatchID])
	}
	if err := upsert(tx, g); err != nil {
		return err
	}
	return batch.SetVisible(tx, true, g.where((*promise).done).ids()...)
}

// rowEnds are the latest time of a batch's rows, and the first look due in each state.
type rowEnds struct {
	BatchID                            int64
	Latest, FirstBlocked, FirstCleared instant
}

// A batch on its own may be huge, so it is read from the ends of the indexes.
const (
	selectEndsOfOne = `SELECT @batch AS batch_id,
		COALESCE((SELECT MAX(visible_by) FROM shelflife_promise_rows WHERE batch_id = @batch), 0) AS latest,
		COALESCE((SELECT MIN(look_at) FROM shelflife_promise_rows WHERE batch_id = @batch AND state = @blocked), 0) AS first_blocked,
		COALESCE((SELECT MIN(look_at) FROM shelflife_promise_rows WHERE batch_id = @batch AND state = @cleared), 0) AS first_cleared`
	selectEndsOfSeveral = `SELECT batch_id, MAX(visible_by) AS latest,
		COALESCE(MIN(CASE WHEN state = @blocked THEN look_at END), 0) AS first_blocked,
		COALESCE(MIN(CASE WHEN state = @cleared THEN look_at END), 0) AS first_cleared
		FROM shelflife_promise_rows WHERE batch_id IN @batches GROUP BY batch_id`
)

func endsOf(tx *gorm.DB, g group) (map[int64]rowEnds, error) {
	query := selectEndsOfSeveral
	if len(g) == 1 {
		query = selectEndsOfOne
	}
	var found []rowEnds
	err := tx.Raw(query, map[string]any{"batch": g[0].BatchID, "batches": g.ids(), "blocked": blocked, "cleared": cleared}).Scan(&found).Error
	byID := make(map[int64]rowEnds, len(found))
	for _, ends := range found {
		byID[ends.BatchID] = ends
	}
	return byID, err
}

// schedule works out VisibleBy and NextAt.
func (p *Publisher) schedule(pr *promise, ends rowEnds) {
	now := instantOf(p.db.Now())
	pr.VisibleBy = max(ends.Latest, pr.AppliedAt)
	if pr.unlooked() > 0 {
		pr.VisibleBy = max(pr.VisibleBy, pr.Ceiling)
	}
	switch {
	case pr.Unanswered:
		pr.NextAt = now.add(retryPause)
	case pr.unlooked() > 0, ends.FirstBlocked != 0 && p.publishing(pr):
		pr.NextAt = now
	case ends.FirstBlocked != 0 && ends.FirstCleared != 0:
		pr.NextAt = min(ends.FirstBlocked, ends.FirstCleared)
	default:
		pr.NextAt = max(ends.FirstBlocked, ends.FirstCleared)
	}
}
