package changelog

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/loop"
)

const (
	appendEvery   = 250 * time.Millisecond
	appendTimeout = 15 * time.Second
	// rowsPerRound bounds a transaction after an upgrade, when every batch is new to the log.
	rowsPerRound = 200
)

// RunAppender logs, until ctx ends, what no transaction logs for itself: the
// starts and ends of sales, batches that become visible, and batches applied by
// a release that has no log. One instance is enough, and several do no harm.
func (l *Log) RunAppender(ctx context.Context) {
	wake := loop.NewSignal()
	loop.Loop{Name: "change_log_append", Every: appendEvery, Timeout: appendTimeout, Wake: wake, Log: l.log}.Run(ctx, func(ctx context.Context) error {
		more, err := l.appendDue(ctx)
		if more {
			wake.Send()
		}
		return err
	})
}

// appendDue makes one round. Batches go first, so that a sale follows the batch that planned it.
func (l *Log) appendDue(ctx context.Context) (more bool, err error) {
	batches, err := l.batchesAhead(ctx)
	if err != nil {
		return false, err
	}
	if err := appendPending(ctx, l, batches); err != nil {
		return false, err
	}
	sales, err := l.salesAhead(ctx)
	if err != nil {
		return false, err
	}
	return max(len(batches), len(sales)) >= rowsPerRound, appendPending(ctx, l, sales)
}

// A pendingRow is a batch or a sale whose state the log lacks. markLogged returns
// the entries to append: none, if another transaction has marked the row first.
type pendingRow interface {
	markLogged(tx *gorm.DB) ([]entry, error)
}

func appendPending[Row pendingRow](ctx context.Context, l *Log, rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	return l.db.Write(ctx, func(tx *gorm.DB) error {
		var entries []entry
		for _, row := range rows {
			marked, err := row.markLogged(tx)
			if err != nil {
				return err
			}
			entries = append(entries, marked...)
		}
		return appendEntries(tx, entries)
	})
}
