package database

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
)

// fullFor is how long a write that found no space counts. A full disk still
// takes some writes, so one that succeeds proves nothing.
const fullFor = 30 * time.Second

type refusedWrite struct {
	err error
	at  time.Time
}

// CheckWrites returns an error while the database refuses writes, or makes them
// wait until ctx ends. MySQL does the second when its binary log has no room.
func (db *DB) CheckWrites(ctx context.Context) error {
	if last := db.lastFull.Load(); last != nil && time.Since(last.at) < fullFor {
		return last.err
	}
	if db.IsSQLite() {
		return nil // it refuses at once, and a trial would queue behind a large batch
	}
	return Explain(db.WithContext(ctx).Exec("UPDATE shelflife_counters SET value = value + 1 WHERE name = 'write_checks'").Error)
}

// IsFull reports whether err means that the database could not write to its disk.
func IsFull(err error) bool {
	const sqliteIOError, sqliteFull = 10, 13
	if failure, isSQLite := errors.AsType[sqliteError](err); isSQLite {
		primary := failure.Code() & 0xff
		return primary == sqliteFull || primary == sqliteIOError
	}
	const errorOnWrite, diskFull, errorOnWriteToLog, engineError, tableFull, errorInCommit, diskFullNoWait = 3, 1021, 1026, 1030, 1114, 1180, 3675
	return hasNumber(err, errorOnWrite, diskFull, errorOnWriteToLog, engineError, tableFull, errorInCommit, diskFullNoWait)
}

// IsLocked reports whether err means that a statement gave up waiting for a lock.
func IsLocked(err error) bool {
	const sqliteBusy, lockWaitTimeout = 5, 1205
	if failure, isSQLite := errors.AsType[sqliteError](err); isSQLite {
		return failure.Code()&0xff == sqliteBusy
	}
	return hasNumber(err, lockWaitTimeout)
}

type sqliteError interface {
	error
	Code() int
}

// watchWrites shows the result of every write to NoteWrite.
func (db *DB) watchWrites() error {
	const name = "shelflife:note_write"
	callbacks, note := db.Callback(), func(tx *gorm.DB) { db.NoteWrite(tx.Error) }
	return errors.Join(
		callbacks.Create().Register(name, note), callbacks.Update().Register(name, note),
		callbacks.Delete().Register(name, note), callbacks.Raw().Register(name, note))
}

// NoteWrite shows CheckWrites the result of a write. Only one made through Pool needs this call.
func (db *DB) NoteWrite(err error) {
	if IsFull(err) {
		db.lastFull.Store(&refusedWrite{err, time.Now()})
	}
}
