package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/problem"
)

// Recheck is Get for a preview. It first brings a draft up to date: a row whose
// product has changed since is laid over that change, or becomes a conflict.
// A conflict fails a batch that awaits approval.
func (s *Store) Recheck(ctx context.Context, id int64) (Batch, error) {
	b, err := s.Get(ctx, id)
	if err != nil || !b.State.Pending() && b.State != AwaitingApproval {
		return b, err
	}
	// A viewer's preview rewrites rows too, and they must stay whole.
	if err := s.recheck(catalog.WithHidden(ctx, 0), b); err != nil {
		return b, err
	}
	return s.stopIfOutdated(ctx, id)
}

var errStateChanged = errors.New("the batch has left the state in which it was read")

// recheck does nothing if the batch has left b's state, since after an apply
// every row would look outdated.
func (s *Store) recheck(ctx context.Context, b Batch) error {
	if err := s.storeDuePlans(ctx); err != nil {
		return err
	}
	outdated, err := s.outdatedRows(ctx, b)
	if err != nil {
		return err
	}
	refused, err := s.refusedSince(ctx, b)
	if err != nil || len(outdated)+len(refused) == 0 {
		return err
	}
	err = s.db.Write(ctx, func(tx *gorm.DB) error {
		for seqs := range slices.Chunk(outdated, stageChunk) {
			if err := s.rebase(ctx, tx, b, seqs); err != nil {
				return err
			}
		}
		for _, rows := range refused {
			if err := failRows(tx, b.ID, rows.seqs, rows.cause); err != nil {
				return err
			}
		}
		return s.recount(tx, b)
	})
	if errors.Is(err, errStateChanged) {
		return nil
	}
	return err
}

// refusedSince finds the rows that could be staged then and could not now.
func (s *Store) refusedSince(ctx context.Context, b Batch) ([]refusedRows, error) {
	idTaken, skuTaken, err := s.takenRows(ctx, b)
	if err != nil {
		return nil, err
	}
	refused := slices.DeleteFunc([]refusedRows{
		{problem.Conflict("id_taken", "Another product took this id after the batch was prepared.").On("id"), idTaken},
		{problem.Conflict("sku_taken", "Another product took this SKU after the batch was prepared.").On("sku"), skuTaken},
	}, func(rows refusedRows) bool { return len(rows.seqs) == 0 })
	linked, err := s.linkedRows(ctx, b)
	return append(refused, linked...), err
}

// recount locks the batch only at the end of a recheck, so that the heartbeat of
// a long one is not kept waiting.
func (s *Store) recount(tx *gorm.DB, b Batch) error {
	switch lock := sameAttempt(tx, b).Update("touched_at", s.db.Now()); {
	case lock.Error != nil:
		return lock.Error
	case lock.RowsAffected == 0:
		return errStateChanged
	}
	columns, err := countRows(tx, b.ID)
	if err != nil {
		return err
	}
	return sameAttempt(tx, b).Updates(columns).Error
}

// rebase stages rows again, against their products as they are now.
func (s *Store) rebase(ctx context.Context, tx *gorm.DB, b Batch, seqs []int) error {
	var staged []Row
	if err := s.db.WithContext(ctx).Where("batch_id = ? AND seq IN ? AND outcome = ?", b.ID, seqs, Changed).Find(&staged).Error; err != nil {
		return err
	}
	items, seqs := make([]Item, len(staged)), make([]int, len(staged))
	for i, row := range staged {
		items[i], seqs[i] = Item{Line: row.Line, ID: row.ProductID, staged: &staged[i], guards: row.Guards & AgainstRule}, row.Seq
		if row.StrictVersion {
			items[i].Version = row.Version - 1
		}
	}
	rows, err := newStager(s, b, Spec{}).rowsOf(ctx, items)
	if err != nil {
		return err
	}
	for i := range rows {
		rows[i].Seq, rows[i].Stated = seqs[i], staged[i].Stated&^staged[i].New.Diff(rows[i].New)
	}
	if err := tx.Where("batch_id = ? AND seq IN ?", b.ID, seqs).Delete(&Row{}).Error; err != nil {
		return err
	}
	return insertRows(ctx, tx.Statement.ConnPool, rows)
}

// asStaged is the condition that a product, t, is still what its row, r, was
// staged against. It compares values too, because plain SQL makes no version.
func asStaged(b Batch) string {
	terms := []string{"t.version = r.version - 1"}
	for field := range withCurrency(b.Fields).Each() {
		// The row's column comes first, so that SQLite compares letter case.
		terms = append(terms, fmt.Sprintf("(r.fields & %[2]d = 0 OR r.old_offer & %[1]d <> 0 OR r.old_%[1]s = t.%[1]s)", field, withCurrency(field)))
	}
	return "(" + strings.Join(terms, " AND ") + ")"
}

func (s *Store) outdatedRows(ctx context.Context, b Batch) ([]int, error) {
	if b.Changed == 0 {
		return nil, nil
	}
	return s.rowsJoining(ctx, b, "t.id = r.product_id", "r.outcome = 'changed' AND NOT "+asStaged(b))
}

// takenRows finds the rows whose new id or SKU another product now has.
func (s *Store) takenRows(ctx context.Context, b Batch) (ids, skus []int, err error) {
	if b.Created > 0 {
		if ids, err = s.rowsJoining(ctx, b, "t.id = r.product_id", "r.outcome = 'created'"); err != nil {
			return nil, nil, err
		}
	}
	if !b.Fields.Has(catalog.FieldSKU) {
		return ids, nil, nil
	}
	skus, err = s.rowsJoining(ctx, b, "t.sku_key = LOWER(r.new_sku)", "(r.outcome = 'created' OR (r.outcome = 'changed' AND t.id <> r.product_id))")
	if err != nil {
		return nil, nil, err
	}
	twins, err := s.caseTwins(ctx, b)
	return ids, append(skus, twins...), err
}

// caseTwins finds the rows whose new SKU another product has in another case.
// SQLite's unique index misses these beyond ASCII.
func (s *Store) caseTwins(ctx context.Context, b Batch) (seqs []int, err error) {
	if !s.db.IsSQLite() || !b.Fields.Has(catalog.FieldSKU) {
		return nil, nil
	}
	var rows []Row
	err = RowFilter{Outcomes: Effective()}.in(s.db.WithContext(ctx), b.ID).Select("seq", "product_id", "new_sku").
		Where("fields & ? <> 0 AND LENGTH(new_sku) <> LENGTH(CAST(new_sku AS BLOB))", int64(catalog.FieldSKU)).Find(&rows).Error
	if err != nil {
		return nil, err
	}
	skus := make([]string, len(rows))
	for i, row := range rows {
		skus[i] = row.New.SKU
	}
	holders, err := s.products.MatchSKUs(ctx, skus)
	for _, row := range rows {
		if slices.ContainsFunc(holders[row.New.SKU], func(holder catalog.Listing) bool { return holder.ID != row.ProductID }) {
			seqs = append(seqs, row.Seq)
		}
	}
	return seqs, err
}

// rowsJoining returns the numbers of a batch's rows, r, that join a product, t.
func (s *Store) rowsJoining(ctx context.Context, b Batch, on, where string) (seqs []int, err error) {
	query := "SELECT r.seq FROM " + rowsJoin(s.db, "shelflife_products t") + " ON " + on + " WHERE r.batch_id = ? AND " + where
	err = s.db.WithContext(ctx).Raw(query, b.ID).Scan(&seqs).Error
	return seqs, err
}
