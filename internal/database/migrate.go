package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/shelflife/shelflife/migrations"
)

// Migrate brings the schema up to date. Instances that start together take
// turns. It refuses a schema that is newer than this binary.
func (db *DB) Migrate(ctx context.Context) error {
	dialect, folder, lock := goose.DialectMySQL, "mysql", db.lockMySQL
	if db.IsSQLite() {
		dialect, folder, lock = goose.DialectSQLite3, "sqlite", db.lockSQLite
	}
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db.pool, files,
		goose.WithTableName("shelflife_migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}

	unlock, err := lock(ctx)
	if err != nil {
		return fmt.Errorf("wait for another instance's migration: %w", err)
	}
	defer unlock()

	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema %d, and this Shelflife knows only up to %d: run a newer release", current, known)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}

// lockMySQL takes a lock that ends with its connection, so a crash frees it.
func (db *DB) lockMySQL(ctx context.Context) (unlock func(), err error) {
	const name = "LEFT(CONCAT('shelflife:', DATABASE()), 64)"
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	var locked sql.NullBool
	err = conn.QueryRowContext(ctx, "SELECT GET_LOCK("+name+", 600)").Scan(&locked)
	if err == nil && !locked.Bool {
		err = errors.New("still locked after ten minutes")
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func() {
		_, _ = conn.ExecContext(context.WithoutCancel(ctx), "DO RELEASE_LOCK("+name+")")
		_ = conn.Close()
	}, nil
}

// lockSQLite holds a write transaction on a second, empty database.
func (db *DB) lockSQLite(ctx context.Context) (unlock func(), err error) {
	lockFile, err := openSQLiteFile(db.sqlitePath + ".lock")
	if err != nil {
		return nil, err
	}
	tx, err := lockFile.BeginTx(ctx, nil)
	if err != nil {
		return nil, errors.Join(err, lockFile.Close())
	}
	unlock = func() {
		_ = tx.Rollback()
		_ = lockFile.Close()
	}
	// The file remembers this mode, in which readers never wait for the writer.
	// Switching to it does not queue as writes do, so it needs the lock.
	if _, err := db.pool.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
