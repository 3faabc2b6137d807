package database

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	gormmysql "gorm.io/driver/mysql"
	"gorm.io/gorm"
)

// errMySQLURL quotes nothing of the URL, which holds a password.
var errMySQLURL = errors.New("the database URL must look like mysql://user:password@host:3306/name, with special characters in the password percent-encoded")

func (db *DB) openMySQL(rawURL string) (gorm.Dialector, error) {
	config, err := parseMySQLURL(rawURL)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	db.pool = sql.OpenDB(boundedConnector{connector, 3 * config.Timeout})
	return gormmysql.New(gormmysql.Config{Conn: db.pool}), nil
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

// parseMySQLURL passes the URL's query, such as ?tls=true, on to the driver.
func parseMySQLURL(rawURL string) (*mysql.Config, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "mysql" || u.Hostname() == "" || len(u.Path) < 2 {
		return nil, errMySQLURL
	}
	addr := net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	query := u.Query()
	if query.Has("strict") { // the driver panics at it
		return nil, errors.New("database URL: the driver has no parameter named strict")
	}
	// Whatever the URL or the server says: MySQL's utf8 has no room for emoji,
	// and without autocommit a connection would go on reading its first snapshot.
	query.Set("charset", "utf8mb4")
	query.Set("collation", "utf8mb4_general_ci") // lowers letters as the tables' does
	query.Set("autocommit", "1")
	query.Set("time_zone", "'+00:00'")
	config, err := mysql.ParseDSN("tcp(" + addr + ")/?" + query.Encode())
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	config.User = u.User.Username()
	config.Passwd, _ = u.User.Password()
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.Timeout = cmp.Or(config.Timeout, 5*time.Second)
	config.ParseTime = true
	config.Loc = time.UTC
	config.ClientFoundRows = true
	// After a failover the old primary may live on as a replica. Dropping each
	// connection that it refuses a write on takes the pool to the new one.
	config.RejectReadOnly = true
	config.InterpolateParams = true // one round trip a statement, not three
	config.Logger = &mysql.NopLogger{}
	return config, config.Apply(mysql.TimeTruncate(time.Microsecond))
}

func isDeadlock(err error) bool {
	const erLockDeadlock = 1213
	return errors.Is(err, &mysql.MySQLError{Number: erLockDeadlock})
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
