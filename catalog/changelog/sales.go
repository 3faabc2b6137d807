package changelog

import (
	"cmp"
	"context"

	"gorm.io/gorm"
)

// The phases of a sale that the log tells apart. Only over is final: an undo can
// bring back a sale that was cancelled or ended early.
const (
	phaseRunning    = "running"
	phaseEndedEarly = "ended_early"
	phaseOver       = "over"
)

// A saleRow is what the log needs of a sale.
type saleRow struct {
	ID, EndedBy, Products int64
	Phase, LoggedPhase    string
}

// salesAhead goes by the server's own clock. DB.Now may be a little ahead, and a
// reader who got an entry before its time would keep the price from before.
func (l *Log) salesAhead(ctx context.Context) ([]saleRow, error) {
	now := gorm.Expr("UTC_TIMESTAMP(6)")
	if l.db.IsSQLite() {
		now = gorm.Expr("?", l.db.Now())
	}
	var rows []saleRow
	err := l.db.WithContext(ctx).Raw(`SELECT * FROM (
			SELECT id, ended_by, products, logged_phase, CASE
				WHEN ended_at < starts_at THEN 'upcoming'
				WHEN ended_at IS NOT NULL THEN 'ended_early'
				WHEN ends_at <= ? THEN 'over'
				WHEN starts_at <= ? THEN 'running'
				ELSE 'upcoming' END AS phase
			FROM shelflife_sales WHERE logged_phase IN ('upcoming', 'running', 'ended_early')
		) AS sales WHERE phase <> logged_phase ORDER BY id LIMIT ?`, now, now, rowsPerRound).Scan(&rows).Error
	return rows, err
}

func (s saleRow) markLogged(tx *gorm.DB) ([]entry, error) {
	marked := tx.Exec("UPDATE shelflife_sales SET logged_phase = ? WHERE id = ? AND logged_phase = ?", s.Phase, s.ID, s.LoggedPhase)
	if marked.Error != nil || marked.RowsAffected == 0 {
		return nil, marked.Error
	}
	started := entry{Cause: SaleStarted, BatchID: s.ID, SaleID: s.ID, Products: s.Products}
	ended := entry{Cause: SaleEnded, BatchID: cmp.Or(s.EndedBy, s.ID), SaleID: s.ID, Products: s.Products}
	switch {
	case s.Phase == phaseRunning:
		return []entry{started}, nil
	case s.LoggedPhase == phaseRunning:
		return []entry{ended}, nil
	case s.Phase == phaseOver || s.Phase == phaseEndedEarly: // it ran between two rounds, or while no instance did
		return []entry{started, ended}, nil
	}
	return nil, nil
}
