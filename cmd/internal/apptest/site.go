// Package apptest runs whole instances of Shelflife for tests, and uses them as
// their users do: over HTTP, and in Chromium.
package apptest

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
)

// Password is the password of every user in tests.
const Password = "correct horse"

// KeyPrefix is the default prefix of cache keys.
const KeyPrefix = "product:detail:"

// Site is the servers that instances share.
type Site struct {
	Database database.Config
	// Redis is nil in embedded mode.
	Redis *testserver.Redis
	// TeamURL reaches Redis as another team, which may only read the cache.
	TeamURL string
	// Flags point an instance at the site.
	Flags []string
	// AlertTick, if set, stands for a second in the waits of alerting.
	AlertTick time.Duration

	t testing.TB
}

// Embedded returns a site with SQLite and the embedded Redis, for one instance.
func Embedded(t testing.TB) *Site {
	t.Helper()
	dir := testserver.DataDir(t)
	return &Site{t: t, Database: database.Config{DataDir: dir}, Flags: []string{
		"--data-dir", dir, "--embedded-redis-addr", testserver.FreeAddr(t),
	}}
}

// Production returns a site with MariaDB and a real Redis. Instances use the
// accounts that `shelflife acl` prints, and any refusal fails the test.
func Production(t testing.TB) *Site {
	t.Helper()
	return ProductionOn(t, testserver.MigratedMariaDBURL(t))
}

// ProductionOn is Production with a database of the test's choosing.
func ProductionOn(t testing.TB, databaseURL string) *Site {
	t.Helper()
	accounts, err := redisacl.Users(redisacl.Config{Prefix: KeyPrefix})
	testserver.Must(t, err)
	server := testserver.StartRedis(t, accounts.Service.String(), accounts.Watcher.String(), accounts.Team.String())
	t.Cleanup(func() { checkNothingWasDenied(t, server, accounts.Service.Name, accounts.Watcher.Name) })

	as := func(user redisacl.User) string { return testserver.AsUser(t, server.URL(), user.Name, user.Password) }
	return &Site{t: t, Database: database.Config{URL: databaseURL}, Redis: server, TeamURL: as(accounts.Team), Flags: []string{
		"--db", databaseURL, "--redis", as(accounts.Service), "--watch-redis", as(accounts.Watcher),
	}}
}

// checkNothingWasDenied is the proof of "SETEX only": the ACL refuses any other
// write, and Redis logs every refusal.
func checkNothingWasDenied(t testing.TB, server *testserver.Redis, users ...string) {
	t.Helper()
	denials, err := server.Client.ACLLog(context.Background(), 128).Result()
	testserver.Must(t, err)
	for _, denial := range denials {
		if slices.Contains(users, denial.Username) {
			t.Errorf("Redis refused %s: %s %s", denial.Username, denial.Reason, denial.Object)
		}
	}
}

// EachSite runs test in embedded mode and on production's servers, side by side.
func EachSite(t *testing.T, test func(t *testing.T, site *Site)) {
	t.Helper()
	for name, open := range map[string]func(testing.TB) *Site{"embedded": Embedded, "production": Production} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

// Seed adds sample products with ids 1 to count.
func (s *Site) Seed(count int) *Site {
	s.t.Helper()
	db := testserver.OpenDatabase(s.t, s.Database)
	testserver.Must(s.t, catalog.NewStore(db).Seed(s.t.Context(), count, nil))
	return s
}

// Start starts an instance with the given flags of `shelflife serve`, and stops
// it when the test ends.
func (s *Site) Start(flags ...string) *Instance {
	s.t.Helper()
	var config app.Config
	parser, err := kong.New(&config)
	testserver.Must(s.t, err)
	_, err = parser.Parse(s.ServeFlags(flags...))
	testserver.Must(s.t, err)
	config.AlertTick = s.AlertTick

	running, err := app.Start(s.t.Context(), config, testserver.Logger(s.t))
	testserver.Must(s.t, err)
	s.t.Cleanup(running.Stop)
	return newInstance(s.t, running)
}

// ServeFlags returns all the flags of an instance on this site.
func (s *Site) ServeFlags(extra ...string) []string {
	return slices.Concat([]string{
		"--api-addr", "127.0.0.1:0", "--console-addr", "127.0.0.1:0",
		"--admin-password", Password, "--password-cost", "4",
	}, s.Flags, extra)
}
