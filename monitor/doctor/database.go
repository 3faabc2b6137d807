package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/database"
)

func (c *checker) checkDatabase(ctx context.Context) {
	c.subject = "Database"
	if c.Database.URL == "" {
		c.pass("Embedded SQLite in " + c.Database.DataDir + ", for one instance only. Give --db to check a MySQL server.")
		return
	}
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	db, err := database.Open(ctx, c.Database)
	if err != nil {
		c.fail(err.Error(), "Check the host, account and database name in --db, and that the database has been created.")
		return
	}
	defer db.Close()

	var server struct {
		Version        string
		ReadOnly       bool
		MaxConnections int
	}
	const query = "SELECT VERSION() AS version, @@read_only + 0 AS read_only, @@max_connections AS max_connections"
	if err := db.WithContext(ctx).Raw(query).Scan(&server).Error; err != nil {
		c.fail("It does not answer a query: "+err.Error(), "Check that --db names a MySQL or MariaDB server.")
		return
	}

	if isMariaDB := strings.Contains(server.Version, "MariaDB"); isMariaDB && atLeast(server.Version, 10, 11) || !isMariaDB && atLeast(server.Version, 8, 4) {
		c.pass("Connected. Version " + server.Version + ".")
	} else {
		c.fail("Version "+server.Version+" is too old.", "Upgrade to MySQL 8.4 or MariaDB 10.11, or later.")
	}
	if server.ReadOnly {
		c.fail("It is read-only. A replica's lag would break the promise.", "Point --db at the primary.")
	}
	if instances := server.MaxConnections / c.Database.MaxConns; instances < 1 {
		c.warn(fmt.Sprintf("It takes %d connections, and one instance may open %d.", server.MaxConnections, c.Database.MaxConns),
			"Raise max_connections, or lower --db-conns.")
	} else {
		c.pass(fmt.Sprintf("It takes %d connections. At --db-conns %d, instances that fit: %d.", server.MaxConnections, c.Database.MaxConns, instances))
	}
	c.checkClock(func() (time.Time, error) { return db.Now(), nil })
}
