package database

import (
	"context"
	"database/sql"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

const deadlockAttempts = 4

// Write runs fn in a transaction, and runs it again if MySQL picks it as the
// victim of a deadlock. Each statement sees the latest commits, so lock the
// rows that a decision rests on. Inside fn use only tx: SQLite has one writer.
//
// On a read-only server it returns ErrReadOnly.
func (db *DB) Write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	options := &sql.TxOptions{}
	if !db.IsSQLite() {
		// It takes no gap locks, so a large batch does not block inserts.
		options.Isolation = sql.LevelReadCommitted
	}
	for attempt := 1; ; attempt++ {
		err := db.transact(ctx, fn, options)
		db.NoteWrite(err)
		if !isDeadlock(err) || attempt == deadlockAttempts {
			return err
		}
	}
}

// transact is gorm's Transaction, except that it returns when ctx ends. The
// MySQL driver heeds no context in COMMIT or ROLLBACK, and COMMIT is where a
// server with a full disk stalls. As when a connection is lost, a commit that
// is given up on may still take effect.
func (db *DB) transact(ctx context.Context, fn func(tx *gorm.DB) error, options *sql.TxOptions) error {
	tx := db.WithContext(ctx).Begin(options)
	if tx.Error != nil {
		return tx.Error
	}
	committing := false
	defer func() {
		if !committing {
			_ = within(ctx, tx.Rollback) // fn's error, or its panic, says more
		}
	}()
	// A replica takes the writes of a privileged account, and nobody else would see them.
	if err := db.checkWritable(ctx, tx.Statement.ConnPool); err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		return err
	}
	committing = true
	return within(ctx, tx.Commit)
}

func within(ctx context.Context, end func() *gorm.DB) error {
	ended := make(chan error, 1)
	go func() { ended <- end().Error }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ForUpdate makes a query lock its rows until tx ends. It adds nothing on
// SQLite, whose one writer holds every lock.
func ForUpdate(tx *gorm.DB) *gorm.DB {
	return tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate})
}
