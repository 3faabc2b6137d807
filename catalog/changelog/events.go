package changelog

import (
	"context"
	"time"
)

// Event is one entry of the log, without its products.
type Event struct {
	Cause Cause
	// BatchID is, for a sale, the batch that planned it or that ended it early.
	BatchID int64
	// SaleID is zero for a batch that is about no sale.
	SaleID   int64
	Products int64
	// At is when it was logged.
	At time.Time
	// From is the cursor from which Read gives the event's products.
	From Cursor
	// Next is the cursor after the event. No other event has the same, even after a restore.
	Next Cursor
}

// Events returns up to limit events after a cursor, oldest first.
func (l *Log) Events(ctx context.Context, after Cursor, limit int) ([]Event, error) {
	entries, err := l.entries(ctx, after.done, limit)
	if err != nil {
		return nil, err
	}
	events := make([]Event, len(entries))
	for i, e := range entries {
		position, err := l.positionOfProducts(ctx, e)
		if err != nil {
			return nil, err
		}
		events[i] = Event{
			Cause: e.Cause, BatchID: e.BatchID, SaleID: e.SaleID, Products: e.Products, At: e.At,
			From: Cursor{done: position - 1, seen: e.anchor()}, Next: e.anchor().end(),
		}
	}
	if _, err := l.head(ctx, after.seen); err != nil {
		return nil, err
	}
	return events, nil
}

// positionOfProducts returns that of the entry which lists e's products. For a
// batch that has become visible, or has ended a sale, it is an earlier one.
func (l *Log) positionOfProducts(ctx context.Context, e entry) (int64, error) {
	endedEarly := e.Cause == SaleEnded && e.BatchID != e.SaleID
	if e.Cause != BatchVisible && !endedEarly {
		return e.Position, nil
	}
	applied, logged, err := l.entryOfBatch(ctx, e.BatchID)
	if !logged {
		return e.Position, err
	}
	return min(applied.Position, e.Position), nil
}
