// Package database opens MySQL or SQLite, and makes the two behave alike:
// times are UTC with microseconds, and RowsAffected counts matched rows.
package database

import (
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"

	"github.com/go-sql-driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/schema"
)

// Config says which database to open.
type Config struct {
	// URL is mysql://user:password@host:port/name. If empty, a SQLite file in
	// DataDir is used.
	URL     string
	DataDir string
	// MaxConns bounds the pool. Zero means 32.
	MaxConns int
}

// DB is an open database.
type DB struct {
	*gorm.DB
	pool       *sql.DB
	mysql      *mysql.Config // nil for SQLite
	sqlitePath string        // empty for MySQL
	clock      atomic.Pointer[clockReading]
	lastFull   atomic.Pointer[refusedWrite]
}

const defaultMaxConns = 32

// Open connects, and reads the database's clock. It does not migrate.
func Open(ctx context.Context, config Config) (*DB, error) {
	db := &DB{}
	var dialector gorm.Dialector
	var err error
	if config.URL == "" {
		dialector, err = db.openSQLite(config.DataDir)
	} else {
		dialector, err = db.openMySQL(config.URL)
	}
	if err != nil {
		return nil, err
	}
	if config.MaxConns == 0 {
		config.MaxConns = defaultMaxConns
	}
	db.pool.SetMaxOpenConns(config.MaxConns)
	db.pool.SetMaxIdleConns(config.MaxConns)

	if err = db.SyncClock(ctx); err == nil {
		db.DB, err = gorm.Open(dialector, &gorm.Config{
			NamingStrategy:         schema.NamingStrategy{TablePrefix: "shelflife_"},
			NowFunc:                db.Now,
			TranslateError:         true,
			SkipDefaultTransaction: true,
			Logger:                 logger.Discard, // callers report errors, and know what they mean
		})
	}
	if err == nil {
		err = db.watchWrites()
	}
	if err != nil {
		_ = db.pool.Close()
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	return db, nil
}

// IsSQLite reports whether this is the embedded database.
func (db *DB) IsSQLite() bool { return db.sqlitePath != "" }

// Pool returns the connection pool beneath gorm.
func (db *DB) Pool() *sql.DB { return db.pool }

// Close closes every connection.
func (db *DB) Close() error { return db.pool.Close() }
