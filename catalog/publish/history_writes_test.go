package publish_test

import (
	"cmp"
	"errors"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// stallTransaction holds an open promise's lock past a lease, as an instance does
// that is paused while it stores a look.
func (h *history) stallTransaction(in *instance) error {
	var open []int64
	err := in.db.Raw("SELECT batch_id FROM shelflife_promises WHERE next_at <> 0 ORDER BY batch_id DESC LIMIT 1").Scan(&open).Error
	if err != nil {
		return err
	}
	if len(open) == 0 {
		return cmp.Or(h.edit(in), errNothingToActOn) // the edit leaves one for the next try
	}
	return in.db.Write(h.t.Context(), func(tx *gorm.DB) error {
		defer time.Sleep(h.dice.millis(1000, 1500))
		return tx.Exec("UPDATE shelflife_promises SET revision = revision + 1 WHERE batch_id = ?", open[0]).Error
	})
}

// letDiskFill makes a table refuse new rows while a lock of its name is held. A
// flag in a row would bring row locks of its own into every transaction.
func letDiskFill(t *testing.T, db *database.DB) {
	for _, table := range fillingTables {
		testserver.Must(t, db.Exec("CREATE TRIGGER "+table+"_full BEFORE INSERT ON "+table+" FOR EACH ROW"+
			" IF IS_USED_LOCK("+lockOf(table)+") IS NOT NULL THEN"+
			" SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1114, MESSAGE_TEXT = 'The table is full'; END IF").Error)
	}
}

// fillingTables take an edit's last write, its promise, and its looks.
var fillingTables = []string{"shelflife_changes", "shelflife_promises", "shelflife_promise_rows"}

func lockOf(table string) string { return "MD5(CONCAT(DATABASE(), '" + table + "'))" }

// fillDisk edits while one of those writes finds no space.
func (h *history) fillDisk(in *instance) error {
	if !h.misled.mu.TryLock() { // readRedisReplica must be able to withdraw times
		return errNothingToActOn
	}
	defer h.misled.mu.Unlock()
	table := fillingTables[h.dice.below(len(fillingTables))]
	lock := lockOf(table)
	return h.rig.db.Connection(func(conn *gorm.DB) error {
		if err := conn.Exec("DO GET_LOCK(" + lock + ", 10)").Error; err != nil {
			return err
		}
		err := h.edit(in)
		if database.IsFull(err) {
			err = nil
		} else if err == nil && table == "shelflife_changes" {
			err = errors.New("an edit committed, though the change log had no space for it")
		}
		time.Sleep(h.dice.millis(100, 600))
		return cmp.Or(conn.Exec("DO RELEASE_LOCK("+lock+")").Error, err)
	})
}
