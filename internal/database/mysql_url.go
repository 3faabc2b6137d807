package database

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

// The limits on waiting. A parameter of the URL overrides each.
const (
	// sessionTimeout is how long the server waits for a silent client. Then it
	// rolls the session back, so an instance that is paused or cut off inside a
	// transaction holds its locks no longer than this.
	sessionTimeout = 10 * time.Second
	// lockTimeout is how long a statement waits for a row or a table.
	lockTimeout = 50 * time.Second
	// replyTimeout is how long the driver waits for a silent server. It is the
	// only limit on COMMIT, and on a statement whose context has no deadline.
	replyTimeout = 2 * time.Minute
)

// errMySQLURL quotes nothing of the URL, which holds a password.
var errMySQLURL = errors.New("the database URL must look like mysql://user:password@host:3306/name, with special characters in the password percent-encoded")

// parseMySQLURL passes the URL's query on to the driver, which takes a
// parameter that it does not know for a session variable.
func parseMySQLURL(rawURL string) (*mysql.Config, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme != "mysql" || u.Hostname() == "" || len(u.Path) < 2 {
		return nil, errMySQLURL
	}
	config, err := configOf(net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")), u.Query())
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	config.User = u.User.Username()
	config.Passwd, _ = u.User.Password()
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.Timeout = cmp.Or(config.Timeout, 5*time.Second)
	config.ReadTimeout = cmp.Or(config.ReadTimeout, replyTimeout)
	config.WriteTimeout = cmp.Or(config.WriteTimeout, replyTimeout)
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

var parameterName = regexp.MustCompile(`^[\w.@]+$`)

func configOf(addr string, query url.Values) (*mysql.Config, error) {
	encryption, err := takeTLS(query)
	if err != nil {
		return nil, err
	}
	for name := range query {
		if name == "strict" || !parameterName.MatchString(name) { // the driver panics at strict
			return nil, fmt.Errorf("there is no parameter named %q", name)
		}
	}
	// Whatever the URL or the server says: MySQL's utf8 has no room for emoji,
	// and without autocommit a connection would go on reading its first snapshot.
	query.Set("charset", "utf8mb4")
	query.Set("collation", "utf8mb4_general_ci") // lowers letters as the tables' does
	query.Set("autocommit", "1")
	query.Set("time_zone", "'+00:00'")
	for name, limit := range map[string]time.Duration{
		"wait_timeout": sessionTimeout, "net_read_timeout": sessionTimeout, "net_write_timeout": sessionTimeout,
		"innodb_lock_wait_timeout": lockTimeout, "lock_wait_timeout": lockTimeout,
	} {
		query.Set(name, cmp.Or(query.Get(name), strconv.Itoa(int(limit.Seconds()))))
	}

	config, err := mysql.ParseDSN("tcp(" + addr + ")/?" + query.Encode())
	if err == nil && encryption.config != nil {
		config.TLS, config.AllowFallbackToPlaintext = encryption.config, encryption.optional
	}
	return config, err
}
