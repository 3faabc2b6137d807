package doctor_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/doctor"
	"github.com/shelflife/shelflife/monitor/redisacl"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const prefix, password = "product:detail:", "for-tests"

func users(t *testing.T, more ...string) []string {
	t.Helper()
	accounts, err := redisacl.Users(redisacl.Config{Prefix: prefix, ServicePassword: password, WatcherPassword: password})
	testserver.Must(t, err)
	return append(more, accounts.Service.String(), accounts.Watcher.String(), accounts.Team.String())
}

func deployment(t *testing.T, redisURL string) doctor.Config {
	t.Helper()
	service, err := redisconn.Parse(testserver.AsUser(t, redisURL, "shelflife", password))
	testserver.Must(t, err)
	watcher, err := redisconn.Parse(testserver.AsUser(t, redisURL, "shelflife-watch", password))
	testserver.Must(t, err)
	return doctor.Config{Service: service, Watcher: watcher, Prefix: prefix, Watch: true, Admins: []string{"default"}}
}

func printed(report doctor.Report) string {
	var text strings.Builder
	report.Print(&text)
	return text.String()
}

func TestAGoodDeploymentPassesEveryCheck(t *testing.T) {
	t.Parallel()
	cluster := testserver.StartCluster(t, users(t)...)
	config := deployment(t, cluster.URL())
	config.Database = database.Config{URL: testserver.MariaDBURL(t), MaxConns: 32}

	report := doctor.Examine(t.Context(), config)
	if slices.ContainsFunc(report, func(c doctor.Check) bool { return c.Verdict != doctor.Passed }) || strings.Count(printed(report), "A live probe") != 3 {
		t.Error(printed(report))
	}
	for _, node := range cluster.Nodes {
		if denials := node.Client.ACLLog(t.Context(), 1).Val(); len(denials) > 0 {
			t.Errorf("the doctor was refused %s", denials[0].Object)
		}
	}

	wantCheck(t, doctor.Examine(t.Context(), deployment(t, cluster.Nodes[0].URL())), doctor.Failed, "one node of a cluster", "cluster=true")
}

func TestEachFaultIsFoundWithItsFix(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		config    []string
		fault     func(*testing.T, *testserver.Redis, *doctor.Config)
		verdict   doctor.Verdict
		text, fix string
	}{
		"notifications off": {
			config:  []string{`notify-keyspace-events ""`},
			verdict: doctor.Failed, text: "The watcher is blind", fix: "CONFIG SET notify-keyspace-events KA",
		},
		"some classes off": {
			config:  []string{`notify-keyspace-events Kg$xe`},
			verdict: doctor.Warning, text: "Without both K and A", fix: "CONFIG SET notify-keyspace-events KA",
		},
		"eviction": {
			config:  []string{"maxmemory 100mb", "maxmemory-policy allkeys-lru"},
			verdict: doctor.Warning, text: "allkeys-lru", fix: "maxmemory-policy noeviction",
		},
		"a team that may delete": {
			config:  []string{"user search on nopass ~* +@all -@dangerous"},
			verdict: doctor.Warning, text: "User search may run DEL, UNLINK, EXPIRE, SET, SETEX on", fix: "other-team",
		},
		"an open default user": {
			fault:   func(_ *testing.T, _ *testserver.Redis, c *doctor.Config) { c.Admins = nil },
			verdict: doctor.Warning, text: "User default may run DEL", fix: "default off -@all",
		},
		"a replica without the users": {
			fault:   func(t *testing.T, r *testserver.Redis, _ *doctor.Config) { r.StartReplica(t) },
			verdict: doctor.Failed, text: "The service cannot connect: WRONGPASS", fix: "on every node",
		},
		"a wrong password": {
			fault:   func(_ *testing.T, _ *testserver.Redis, c *doctor.Config) { c.Service.Password = "wrong" },
			verdict: doctor.Failed, text: "account is refused", fix: "password in --redis",
		},
		"another prefix": {
			fault:   func(_ *testing.T, _ *testserver.Redis, c *doctor.Config) { c.Prefix = "other:" },
			verdict: doctor.Failed, text: "NOPERM", fix: "shelflife acl",
		},
		"a script may not write entries": {
			fault: func(t *testing.T, r *testserver.Redis, _ *doctor.Config) {
				rules := []string{"resetkeys", "%R~" + prefix + "*", "~lock:*"}
				testserver.Must(t, r.Client.ACLSetUser(t.Context(), "shelflife", rules...).Err())
			},
			verdict: doctor.Failed, text: "cannot fill the cache", fix: "shelflife acl",
		},
		"no account for the watcher": {
			fault:   func(_ *testing.T, _ *testserver.Redis, c *doctor.Config) { c.Watcher = c.Service },
			verdict: doctor.Failed, text: "The watcher is blind", fix: "--watch-redis",
		},
		"watching off": {
			fault:   func(_ *testing.T, _ *testserver.Redis, c *doctor.Config) { c.Watch = false },
			verdict: doctor.Warning, text: "Watching is off", fix: "--no-watch",
		},
		"redis down": {
			fault:   func(_ *testing.T, r *testserver.Redis, _ *doctor.Config) { r.Kill() },
			verdict: doctor.Failed, text: "Cannot connect", fix: "--redis",
		},
		"database down": {
			fault: func(t *testing.T, _ *testserver.Redis, c *doctor.Config) {
				c.Database.URL = "mysql://shop@" + testserver.FreeAddr(t) + "/shop"
			},
			verdict: doctor.Failed, text: "connection refused", fix: "--db",
		},
		"the database's clock": {
			fault: func(t *testing.T, _ *testserver.Redis, c *doctor.Config) {
				c.Database = database.Config{URL: testserver.MariaDBURL(t) + "?timestamp=1000000000", MaxConns: 32}
			},
			verdict: doctor.Warning, text: "Its clock is -", fix: "NTP",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testserver.StartRedis(t, users(t, c.config...)...)
			config := deployment(t, server.URL())
			if c.fault != nil {
				c.fault(t, server, &config)
			}

			wantCheck(t, doctor.Examine(t.Context(), config), c.verdict, c.text, c.fix)
		})
	}
}

// wantCheck also wants the report to fail only if that check does.
func wantCheck(t *testing.T, report doctor.Report, verdict doctor.Verdict, text, fix string) {
	t.Helper()
	if !slices.ContainsFunc(report, func(got doctor.Check) bool {
		return got.Verdict == verdict && strings.Contains(got.Text, text) && strings.Contains(got.Fix, fix)
	}) {
		t.Errorf("want %s %q, fixed by %q:\n%s", verdict, text, fix, printed(report))
	}
	if failed := report.Err() != nil; failed != (verdict == doctor.Failed) {
		t.Errorf("Err is %v:\n%s", report.Err(), printed(report))
	}
}

func withDefaultUser(t *testing.T, redisURL string) doctor.Config {
	t.Helper()
	options, err := redisconn.Parse(redisURL)
	testserver.Must(t, err)
	return doctor.Config{Service: options, Watcher: options, Prefix: prefix, Watch: true}
}

func TestARedisThatBlocksClientPasses(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, `rename-command CLIENT ""`)
	wantCheck(t, doctor.Examine(t.Context(), withDefaultUser(t, server.URL())), doctor.Passed, "A live probe", "")
}

func TestBehindAProxyTheTrialReachesEveryShard(t *testing.T) {
	t.Parallel()
	url, shards := testserver.StartNutcracker(t)
	config := withDefaultUser(t, url)
	wantCheck(t, doctor.Examine(t.Context(), config), doctor.Failed, "passes on no events", "--no-watch")

	config.Watch = false
	report := doctor.Examine(t.Context(), config)
	wantCheck(t, report, doctor.Passed, "can read and fill the cache", "")
	wantCheck(t, report, doctor.Warning, "cannot list entries", "--drift-sample 0")

	testserver.Must(t, shards[1].Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	wantCheck(t, doctor.Examine(t.Context(), config), doctor.Failed, "cannot fill the cache", "free memory")
}

func TestOtherTeamsPrefixesAreCovered(t *testing.T) {
	t.Parallel()
	watched := []string{"cart:", "cart:guest:", "search:"}
	accounts, err := redisacl.UsersWatching(redisacl.Config{Prefix: prefix, ServicePassword: password, WatcherPassword: password}, watched...)
	testserver.Must(t, err)
	server := testserver.StartRedis(t, accounts.Lines(), "user carts on nopass ~cart:* +get +setex", "user search on nopass ~search:* +@string +del")
	testserver.Must(t, server.Client.SetEx(t.Context(), "cart:guest:1", "v", time.Minute).Err())
	config := deployment(t, server.URL())

	config.WatchPrefixes = watched
	report := doctor.Examine(t.Context(), config)
	wantCheck(t, report, doctor.Passed, "can list cart:*", "")
	wantCheck(t, report, doctor.Warning, "No key begins with search:", "spelling")
	wantCheck(t, report, doctor.Warning, "User search may run DEL on search:*", "--redis-admins search")
	if strings.Contains(printed(report), "User carts") {
		t.Errorf("a user that only fills its cache is blamed:\n%s", printed(report))
	}

	config.WatchPrefixes = []string{"stock:"}
	wantCheck(t, doctor.Examine(t.Context(), config), doctor.Failed, "NOPERM", "for the same prefixes")
}
