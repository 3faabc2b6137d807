package soak

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// releasedBinary names the latest release's program, which .ci/build-released makes.
const releasedBinary = "SHELFLIFE_TEST_RELEASED"

// TestARollingUpgradeKeepsThePromise replaces two released instances in turn.
// Customers, edits and sales go to both throughout, so each version's answers
// are held against the times that the other stated.
func TestARollingUpgradeKeepsThePromise(t *testing.T) {
	t.Parallel()
	program := os.Getenv(releasedBinary)
	if program == "" {
		t.Skip(releasedBinary + " is not set: see docs/development.md")
	}
	site := apptest.ProductionOn(t, testserver.MariaDBURL(t))
	s := startReleased(t, site, program)
	first, second := s.victim, s.survivor
	workers := newWorkers(t.Context())
	defer workers.stop()
	s.shop.open(workers)
	s.trade("with two released instances")

	resumeAppender := holdAppender(t, site)
	first.upgrade() // which migrates the database under the other
	upgraded, feed := time.Now(), startFollower(t, fleet{first})
	// Without flushes no copy could outlive a stated time: each ends with its entry,
	// and the instance that publishes now, which is the new one, ends its own.
	flushes := newWorkers(t.Context())
	defer flushes.stop()
	flushes.every(2*localLag, func() {
		if err := site.Redis.Client.FlushAll(t.Context()).Err(); err != nil {
			t.Error(err)
		}
	})
	s.trade("while the change log lacks the released instance's batches")
	flushes.stop()
	resumeAppender()
	testserver.Eventually(t, "copies to last beside a released instance", func() bool {
		return first.metrics().value("shelflife_cache_copies_last") == 1
	})
	s.trade("with one of each")

	// The released instance knows no edge TTL, and its times must hold there too.
	first.upgrade("--edge-ttl", "2s")
	edge := &target{instance: &instance{apiURL: testserver.StartNginx(t, first.apiURL), consoleURL: "nginx"}}
	for range 2 {
		workers.every(25*time.Millisecond, func() { s.shop.read(edge) })
	}
	testserver.Eventually(t, "nginx to keep an answer", func() bool { return edge.edgeHits.Load() > 0 })
	s.trade("with nginx in front of the new instance")

	second.upgrade("--edge-ttl", "2s")
	s.trade("with two new instances")
	workers.stop()
	s.awaitLagAndSale()

	recorded := &s.shop.history
	s.checkEditsAreStored(recorded)
	s.checkPromises(recorded)
	t.Logf("%d answers came from nginx", edge.edgeHits.Load())
	unnamed := func(c *change) bool { return c.sentAt.After(upgraded) && !feed.batches[c.batchID] }
	testserver.Eventually(t, "the feed to name both versions' batches", func() bool {
		return feed.follow() && !slices.ContainsFunc(recorded.acknowledged(), unnamed)
	})
}

// startReleased leaves the schema, the products and the token to the released program.
func startReleased(t *testing.T, site *apptest.Site, program string) *soak {
	run := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), program, append(args, "--db", site.Database.URL)...).Output()
		if err != nil {
			t.Fatalf("the released %s: %v", args[0], err)
		}
		return strings.TrimSpace(string(output))
	}
	run("migrate")
	run("seed", "--count", strconv.Itoa(products))
	token := run("token", "create", "--name", "erp", "--role", "editor")
	start := func() *instance {
		i := instanceWithToken(t, site, token, lifetimeFlags()...)
		i.released = program
		i.start()
		return i
	}
	s := &soak{t: t, victim: start(), survivor: start()}
	s.shop = newShop(t, s.victim, s.survivor)
	s.shop.targets[0].mayBeDown = true // here both are restarted
	return s
}

// holdAppender takes the lease of the job that logs a released instance's batches.
// That job otherwise logs them within a local lag, and so hides their absence.
func holdAppender(t *testing.T, site *apptest.Site) (resume func()) {
	db, err := database.Open(t.Context(), site.Database) // and not migrated
	testserver.Must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases (name, holder, expires_at) VALUES ('change_log', '2:soak', '2999-01-01')").Error)
	return func() { testserver.Must(t, db.Exec("DELETE FROM shelflife_job_leases WHERE holder = '2:soak'").Error) }
}

// upgrade restarts the instance as this version, with more flags.
func (i *instance) upgrade(flags ...string) {
	i.t.Helper()
	i.stop()
	i.released, i.flags = "", append(i.flags, flags...)
	i.start()
}

// trade returns once both instances are at work, and the promises of their first
// edits have fallen due. A long soak is shared among the five stages.
func (s *soak) trade(when string) {
	s.shop.awaitRecovery(when)
	time.Sleep(max(ttl+jitter+localLag, *soakFor/5))
}
