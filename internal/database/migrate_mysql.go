package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
)

// migrationTimeout is how long one migration may take. Altering a large table is slow.
const migrationTimeout = 6 * time.Hour

// migrateMySQL works on one connection, which also holds the lock. The lock
// then lasts exactly as long as any statement of a process that was killed.
func (db *DB) migrateMySQL(ctx context.Context) error {
	config := db.mysql.Clone()
	config.ReadTimeout = migrationTimeout
	connector, err := newConnector(config)
	if err != nil {
		return err
	}
	pool := sql.OpenDB(&singleConnector{Connector: connector})
	pool.SetMaxOpenConns(1)
	defer pool.Close()

	m, err := newMigrator(goose.DialectMySQL, "mysql", pool)
	if err != nil {
		return err
	}
	if err := lockMySQL(ctx, pool); err != nil {
		return fmt.Errorf("wait for another instance's migration: %w", err)
	}
	return m.resume(ctx)
}

func lockMySQL(ctx context.Context, pool *sql.DB) error {
	const wait = 10 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, wait+replyTimeout)
	defer cancel()
	var locked sql.NullBool
	err := pool.QueryRowContext(ctx, "SELECT GET_LOCK(LEFT(CONCAT('shelflife:', DATABASE()), 64), ?)", wait.Seconds()).Scan(&locked)
	if err == nil && !locked.Bool {
		return errors.New("still locked after ten minutes")
	}
	return err
}

// singleConnector never replaces its connection, since the next would not hold the lock.
type singleConnector struct {
	driver.Connector
	used atomic.Bool
}

func (c *singleConnector) Connect(ctx context.Context) (driver.Conn, error) {
	if c.used.Swap(true) {
		return nil, driver.ErrBadConn
	}
	return c.Connector.Connect(ctx)
}

// resume is up for a database that commits DDL before the migration is
// recorded. A crash between the two leaves a migration that, when it is run
// again, is refused as already done. Then only its record is missing.
func (m migrator) resume(ctx context.Context) error {
	// The same goes for goose's own table and its first row.
	if empty, err := m.isEmpty(ctx, versionTable); err == nil && empty {
		if err := m.record(ctx, 0); err != nil {
			return err
		}
	}
	for {
		err := m.up(ctx)
		partial, ok := errors.AsType[*goose.PartialError](err)
		if !ok || !isAlreadyDone(err) {
			return err
		}
		if err := m.checkUnused(ctx, partial.Failed.Source.Path); err != nil {
			return err
		}
		if err := m.record(ctx, partial.Failed.Source.Version); err != nil {
			return err
		}
	}
}

func isAlreadyDone(err error) bool {
	const (
		tableExists, columnExists, indexExists = 1050, 1060, 1061
		noTableToDrop, nothingToDrop           = 1051, 1091
		constraintExists, checkExists          = 1826, 3822
	)
	return hasNumber(err, tableExists, columnExists, indexExists, noTableToDrop, nothingToDrop, constraintExists, checkExists)
}

var createsTable = regexp.MustCompile(`(?m)^CREATE TABLE (\w+)`)

// checkUnused refuses a table that has rows, since no instance starts on an
// unfinished schema. Such a table is left from before a restore.
func (m migrator) checkUnused(ctx context.Context, file string) error {
	statement, err := fs.ReadFile(m.files, file)
	match := createsTable.FindSubmatch(statement)
	if match == nil {
		return err
	}
	empty, err := m.isEmpty(ctx, string(match[1]))
	if err == nil && !empty {
		return fmt.Errorf("migrate: %s has rows, but is not in %s: restore a backup into a database that has no shelflife_* tables", match[1], versionTable)
	}
	return err
}

func (m migrator) isEmpty(ctx context.Context, table string) (empty bool, err error) {
	err = m.pool.QueryRowContext(ctx, "SELECT NOT EXISTS (SELECT 1 FROM "+table+")").Scan(&empty)
	return empty, err
}

func (m migrator) record(ctx context.Context, version int64) error {
	if _, err := m.pool.ExecContext(ctx, "INSERT INTO "+versionTable+" (version_id, is_applied) VALUES (?, TRUE)", version); err != nil {
		return fmt.Errorf("record migration %d: %w", version, err)
	}
	return nil
}
