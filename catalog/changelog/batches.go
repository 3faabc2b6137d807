package changelog

import (
	"context"

	"gorm.io/gorm"
)

// The states of a committed batch. Package batch, which defines them, imports this one.
const (
	stateApplied = "applied"
	stateVisible = "visible"
)

// A batchRow is what the log needs of a batch.
type batchRow struct {
	ID, SaleID, Products int64
	// LoggedState is empty until the batch is in the log.
	State, LoggedState string
}

func (l *Log) batchesAhead(ctx context.Context) ([]batchRow, error) {
	var rows []batchRow
	// A UNION, because with OR a planner may read every batch.
	const selectWhere = "SELECT id, sale_id, changed + created AS products, state, logged_state FROM shelflife_batches WHERE "
	err := l.db.WithContext(ctx).Raw(
		selectWhere+"state = 'applied' AND logged_state IN ('', 'visible') UNION ALL "+
			selectWhere+"state = 'visible' AND logged_state IN ('', 'applied') ORDER BY id LIMIT ?", rowsPerRound).Scan(&rows).Error
	return rows, err
}

func (b batchRow) claim(tx *gorm.DB) ([]entry, error) {
	claimed := tx.Exec("UPDATE shelflife_batches SET logged_state = ? WHERE id = ? AND logged_state = ?", b.State, b.ID, b.LoggedState)
	if claimed.Error != nil || claimed.RowsAffected == 0 || b.Products == 0 {
		return nil, claimed.Error
	}
	var entries []entry
	if b.LoggedState == "" {
		entries = append(entries, entry{Cause: BatchApplied, BatchID: b.ID, SaleID: b.SaleID, Products: b.Products})
	}
	if b.State == stateVisible {
		entries = append(entries, entry{Cause: BatchVisible, BatchID: b.ID, SaleID: b.SaleID, Products: b.Products})
	}
	return entries, nil
}
