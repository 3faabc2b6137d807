package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"
)

func (db *DB) openMySQL(rawURL string) (_ gorm.Dialector, err error) {
	if db.mysql, err = parseMySQLURL(rawURL); err != nil {
		return nil, err
	}
	connector, err := newConnector(db.mysql)
	if err != nil {
		return nil, err
	}
	db.pool = sql.OpenDB(connector)
	// The pool closes an idle connection before the server does. One that the
	// network has dropped without a word goes the same way.
	db.pool.SetConnMaxIdleTime(sessionTimeout / 2)
	return gormmysql.New(gormmysql.Config{Conn: db.pool}), nil
}

func newConnector(config *mysql.Config) (driver.Connector, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	return boundedConnector{connector, 3 * config.Timeout}, nil
}

// boundedConnector limits the wait for a greeting, since the driver's time-out
// covers only the dial. A server of another kind, such as Redis, sends none.
type boundedConnector struct {
	driver.Connector
	timeout time.Duration
}

var errNoGreeting = errors.New("no MySQL server answered in time: check the host and port")

func (c boundedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.timeout, errNoGreeting)
	defer cancel()
	conn, err := c.Connector.Connect(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errNoGreeting) {
		return nil, errNoGreeting
	}
	return conn, err
}

func isDeadlock(err error) bool {
	const deadlock = 1213
	return hasNumber(err, deadlock)
}

// hasNumber reports whether err is one of these errors of MySQL's.
func hasNumber(err error, numbers ...uint16) bool {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && slices.Contains(numbers, failure.Number)
}

// IsUnreachable reports whether err means that the connection to the database
// failed, rather than that the database refused a statement.
func IsUnreachable(err error) bool {
	failure, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork && failure.Op == "dial" || errors.Is(err, errNoGreeting) ||
		errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn)
}

// Explain adds the likely causes to the driver's bare "bad connection".
func Explain(err error) error {
	if errors.Is(err, driver.ErrBadConn) {
		return fmt.Errorf("%w: the database is read-only, or has hung up", err)
	}
	return err
}
