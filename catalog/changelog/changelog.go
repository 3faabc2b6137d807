// Package changelog records, in commit order, whatever changes a product's
// values in force: batches, and the starts and ends of sales.
//
// An entry names products and holds no values. A reader gets each product as it
// is now, so reading twice does no harm, and whoever reaches the end is up to date.
package changelog

import (
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/database"
)

// Log is one instance's access to the change log.
type Log struct {
	db       *database.DB
	products *catalog.Store
	log      *slog.Logger
	// nextPoll is nil while nobody waits.
	nextPoll atomic.Pointer[poll]
}

// New returns the log kept in db.
func New(db *database.DB, log *slog.Logger) *Log {
	return &Log{db: db, products: catalog.NewStore(db).FromPrimary(), log: log}
}

// Cause says what an entry records.
type Cause string

// The causes.
const (
	BatchApplied Cause = "batch.applied"
	BatchVisible Cause = "batch.visible" // changes no product, so it is only an Event
	SaleStarted  Cause = "sale.started"
	SaleEnded    Cause = "sale.ended"

	BatchAwaitingApproval Cause = "batch.awaiting_approval" // is only an Event, too
)

// changesProducts is false of the causes that are only events.
func (c Cause) changesProducts() bool { return c != BatchVisible && c != BatchAwaitingApproval }

// An entry is one row of the log, however many products it is about.
type entry struct {
	// Position counts from 1, with no gaps.
	Position int64
	// Nonce tells the entry from one that gets the same position after a restore.
	Nonce int64
	Cause Cause
	// BatchID is, for a sale, the batch that planned it or that ended it early.
	BatchID int64
	SaleID  int64
	// Products is how many products the batch or the sale has.
	Products int64
	At       time.Time
}

func (entry) TableName() string { return "shelflife_changes" }

func (e entry) anchor() anchor { return anchor{Position: e.Position, Nonce: e.Nonce} }

// AppendBatch logs a batch in the transaction that applies it. It must come last:
// other writers wait from here until tx ends.
func AppendBatch(tx *gorm.DB, batchID, saleID int64, products int) error {
	b := batchRow{ID: batchID, SaleID: saleID, Products: int64(products), State: stateApplied}
	entries, err := b.markLogged(tx)
	if err != nil {
		return err
	}
	return appendEntries(tx, entries)
}

// AppendApprovalRequest is AppendBatch for the transaction that makes a batch await approval.
func AppendApprovalRequest(tx *gorm.DB, batchID, saleID int64, products int) error {
	return appendEntries(tx, []entry{{Cause: BatchAwaitingApproval, BatchID: batchID, SaleID: saleID, Products: int64(products)}})
}

// appendEntries takes positions from a counter. Its row stays locked until tx
// ends, so no lower position can commit later, and a rollback leaves no gap.
func appendEntries(tx *gorm.DB, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	if err := tx.Exec("UPDATE shelflife_counters SET value = value + ? WHERE name = 'changes'", len(entries)).Error; err != nil {
		return err
	}
	var last int64
	if err := tx.Raw("SELECT value FROM shelflife_counters WHERE name = 'changes'").Scan(&last).Error; err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		e.Position, e.Nonce, e.At = last-int64(len(entries)-1-i), rand.Int64(), tx.NowFunc()
	}
	return tx.Create(&entries).Error
}
