package database

import (
	"context"
	"database/sql"

	"gorm.io/gorm"
)

const deadlockAttempts = 4

// Write runs fn in a transaction, and runs it again if MySQL picks it as the
// victim of a deadlock. Each statement sees the latest commits, so lock the
// rows that a decision rests on. Inside fn use only tx: SQLite has one writer.
func (db *DB) Write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	// READ COMMITTED takes no gap locks, so a large batch does not block inserts.
	options := &sql.TxOptions{Isolation: db.isolation(sql.LevelReadCommitted)}
	for attempt := 1; ; attempt++ {
		err := db.WithContext(ctx).Transaction(fn, options)
		if !isDeadlock(err) || attempt == deadlockAttempts {
			return err
		}
	}
}

// Snapshot runs fn in a read-only transaction whose statements all see the
// database as it was at one moment.
func (db *DB) Snapshot(ctx context.Context, fn func(tx *gorm.DB) error) error {
	options := &sql.TxOptions{ReadOnly: true, Isolation: db.isolation(sql.LevelRepeatableRead)}
	return db.WithContext(ctx).Transaction(fn, options)
}

func (db *DB) isolation(level sql.IsolationLevel) sql.IsolationLevel {
	if db.IsSQLite() {
		return sql.LevelDefault // always serializable
	}
	return level
}
