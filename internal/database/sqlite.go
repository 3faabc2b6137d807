package database

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/libtnb/sqlite"
	"gorm.io/gorm"
)

// SQLiteFile is the name of the embedded database within the data directory.
const SQLiteFile = "shelflife.db"

// Writers take their lock at BEGIN and queue for it, since one that upgrades
// from reading fails at once. Times are text in UTC, so that they sort.
const sqliteOptions = "_txlock=immediate&_busy_timeout=30000&_pragma=foreign_keys(1)" +
	"&_time_format=sqlite&_timezone=UTC&_texttotime=1"

func (db *DB) openSQLite(dir string) (gorm.Dialector, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	var err error
	db.sqlitePath = filepath.Join(dir, SQLiteFile)
	if db.pool, err = openSQLiteFile(db.sqlitePath); err != nil {
		return nil, err
	}
	db.pool.SetConnMaxIdleTime(3 * time.Minute)
	return sqlite.New(sqlite.Config{Conn: db.pool}), nil
}

func openSQLiteFile(path string) (*sql.DB, error) {
	escaped := (&url.URL{Path: path}).EscapedPath()
	return sql.Open(sqlite.DriverName, "file:"+escaped+"?"+sqliteOptions)
}
