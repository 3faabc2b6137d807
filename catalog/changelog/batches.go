package changelog

import (
	"context"
	"fmt"
	"strings"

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

// batchesAhead reads each pair of states from the index, in order. With OR,
// every round after an upgrade would sort all the batches that are left.
func (l *Log) batchesAhead(ctx context.Context) ([]batchRow, error) {
	var parts []string
	for _, pair := range [][2]string{{"", stateApplied}, {"", stateVisible}, {stateApplied, stateVisible}, {stateVisible, stateApplied}} {
		parts = append(parts, fmt.Sprintf(`SELECT * FROM (
			SELECT id, sale_id, changed + created AS products, state, logged_state FROM %s
			WHERE logged_state = '%s' AND state = '%s' ORDER BY id LIMIT %d) AS part`,
			l.withIndex("shelflife_batches", "by_logged_state"), pair[0], pair[1], rowsPerRound))
	}
	var rows []batchRow
	err := l.db.WithContext(ctx).Raw(strings.Join(parts, " UNION ALL ") + " ORDER BY id").Scan(&rows).Error
	return rows, err
}

func (b batchRow) markLogged(tx *gorm.DB) ([]entry, error) {
	marked := tx.Exec("UPDATE shelflife_batches SET logged_state = ? WHERE id = ? AND logged_state = ?", b.State, b.ID, b.LoggedState)
	if marked.Error != nil || marked.RowsAffected == 0 || b.Products == 0 {
		return nil, marked.Error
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
