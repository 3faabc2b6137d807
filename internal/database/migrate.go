package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/pressly/goose/v3"

	"github.com/shelflife/shelflife/migrations"
)

const versionTable = "shelflife_migrations"

// Migrate brings the schema up to date, also after a migration that was killed.
// Instances that start together take turns. It refuses a schema that is newer
// than this binary.
func (db *DB) Migrate(ctx context.Context) error {
	if db.IsSQLite() {
		return db.migrateSQLite(ctx)
	}
	return db.migrateMySQL(ctx)
}

// MigratedAt returns when the migration with the given number was applied, to the second.
func (db *DB) MigratedAt(ctx context.Context, version int64) (at time.Time, err error) {
	err = db.pool.QueryRowContext(ctx, "SELECT tstamp FROM "+versionTable+" WHERE version_id = ?", version).Scan(&at)
	return at, err
}

// A migrator applies one folder of migrations. Its caller holds the lock.
type migrator struct {
	pool     *sql.DB
	files    fs.FS
	provider *goose.Provider
}

func newMigrator(dialect goose.Dialect, folder string, pool *sql.DB) (migrator, error) {
	files, err := fs.Sub(migrations.Files, folder)
	if err != nil {
		return migrator{}, err
	}
	provider, err := goose.NewProvider(dialect, pool, files, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	return migrator{pool, files, provider}, err
}

func (m migrator) up(ctx context.Context) error {
	current, known, err := m.provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema's version: %w", err)
	}
	if current > known {
		return fmt.Errorf("the database has schema %d, and this Shelflife knows only up to %d: run a newer release", current, known)
	}
	if _, err := m.provider.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}

// migrateSQLite has nothing to resume: there, a migration and its record share
// a transaction.
func (db *DB) migrateSQLite(ctx context.Context) error {
	unlock, err := db.lockSQLite(ctx)
	if err != nil {
		return fmt.Errorf("wait for another instance's migration: %w", err)
	}
	defer unlock()
	m, err := newMigrator(goose.DialectSQLite3, "sqlite", db.pool)
	if err != nil {
		return err
	}
	return m.up(ctx)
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
