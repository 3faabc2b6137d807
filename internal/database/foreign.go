package database

import (
	"database/sql"
	"errors"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	// foreignConns is enough for a poll, a comparison and a write at once.
	foreignConns = 4
	// foreignReplyTimeout ends a COMMIT that stalls, since the driver heeds no context there.
	foreignReplyTimeout = 25 * time.Second
)

// OpenForeign returns a small pool on a MySQL database that is someone else's. It
// does not connect yet. Times stay text, and sessions keep the server's time zone
// unless timeZone names another, so that NOW() means what it does to the owner.
// A statement waits only a second for the owner's locks.
func OpenForeign(rawURL, timeZone string) (*sql.DB, error) {
	config, err := parseMySQLURL(rawURL)
	if err != nil {
		return nil, err
	}
	config.ParseTime = false
	config.ReadTimeout = min(config.ReadTimeout, foreignReplyTimeout)
	config.Params["innodb_lock_wait_timeout"], config.Params["lock_wait_timeout"] = "1", "1"
	delete(config.Params, "time_zone")
	if timeZone != "" {
		config.Params["time_zone"] = "'" + timeZone + "'"
	}
	connector, err := newConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxOpenConns(foreignConns)
	pool.SetMaxIdleConns(foreignConns)
	pool.SetConnMaxIdleTime(sessionTimeout / 2)
	return pool, nil
}

// IsRefusal reports whether a MySQL server answered with err.
func IsRefusal(err error) bool {
	_, ok := errors.AsType[*mysql.MySQLError](err)
	return ok
}

// IsContention reports whether a statement lost to another transaction. The
// server may then have rolled back the whole of its own.
func IsContention(err error) bool {
	const lockWaitTimeout, changedSinceRead = 1205, 1020
	return isDeadlock(err) || hasNumber(err, lockWaitTimeout, changedSinceRead)
}
