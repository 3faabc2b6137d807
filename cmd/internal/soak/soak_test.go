package soak

import (
	"flag"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var soakFor = flag.Duration("soak.for", 0, "how long the soak goes on starting rounds of faults; 0 is one round")

// Lifetimes are short, so that thousands of promises fall due among the faults.
const (
	ttl, jitter = 3 * time.Second, time.Second
	localLag    = 250 * time.Millisecond
	lease       = 3 * time.Second
	ceiling     = lease + ttl + jitter + localLag
)

func lifetimeFlags() []string {
	return []string{"--ttl", ttl.String(), "--ttl-jitter", jitter.String(), "--local-lag", localLag.String(), "--lease", lease.String()}
}

// TestSoak keeps two instances busy with customers, edits, sales and a link, while one
// thing after another breaks. It writes down all that anyone was told, and at
// the end holds that against itself and against the database.
func TestSoak(t *testing.T) {
	t.Parallel()
	s := startSoak(t)
	usage := gaugeSamples{}
	workers := newWorkers(t.Context())
	defer workers.stop()
	s.shop.open(workers)
	workers.every(300*time.Millisecond, s.renameRow)
	workers.every(500*time.Millisecond, func() { usage.sample(s.survivor) })

	rounds := 0
	for end := time.Now().Add(*soakFor); rounds == 0 || time.Now().Before(end); rounds++ {
		for _, fault := range []struct {
			name   string
			inject func()
		}{
			{"kill -9 of an instance", s.killInstance},
			{"rogue deletes and a flush", s.playRogue},
			{"a restart of Redis from older data", s.rollRedisBack},
			{"kill -9 of the database", s.killDatabase},
			{"a cut between the link and the shop's table", s.cutLink},
			{"a restart of an instance", s.restartInstance},
		} {
			fault.inject()
			s.shop.awaitRecovery("after " + fault.name)
			if *soakFor > 0 {
				time.Sleep(calm)
			}
		}
	}
	workers.stop()
	s.awaitLagAndSale()

	recorded := &s.shop.history
	s.checkEditsAreStored(recorded)
	s.checkTableIsInStep()
	t.Logf("%d rounds", rounds)
	s.checkPromises(recorded)
	s.survivor.admin.Get("/admin/v1/incidents?kind=delete").Want(http.StatusOK, apptest.KeyPrefix)
	usage.checkNoLeak(t)
}

type soak struct {
	t        *testing.T
	database *testserver.MySQLServer
	redis    *testserver.Redis
	// The survivor is never restarted, so that a leak has time to show.
	victim, survivor *instance
	shop             *shop
	table            *apptest.ShopTable
}

func startSoak(t *testing.T) *soak {
	s := &soak{t: t, database: testserver.StartMariaDB(t, "--innodb-flush-log-at-trx-commit=1")}
	site := apptest.ProductionOn(t, s.database.NewDatabase(t))
	s.table = apptest.NewShopTable(t, s.database.NewDatabase(t), products)
	flags := append(lifetimeFlags(), "--link", s.table.LinkFile)
	// The victim starts first, and so holds the background jobs when it is killed.
	s.redis, s.victim, s.survivor = site.Redis, startInstance(t, site, flags...), startInstance(t, site, flags...)
	testserver.Eventually(t, "the link to create the products", func() bool {
		return s.survivor.admin.Get(fmt.Sprint("/admin/v1/products/", products)).Status == http.StatusOK
	})
	s.shop = newShop(t, s.victim, s.survivor)
	return s
}

// How long a server stays down, and how long all is well between two faults.
const outage, calm = time.Second, time.Second

func (s *soak) killInstance() {
	s.victim.Kill()
	time.Sleep(outage)
	s.victim.start()
}

func (s *soak) restartInstance() {
	s.victim.stop()
	s.victim.start()
}

func (s *soak) killDatabase() {
	s.database.Kill()
	time.Sleep(outage)
	s.database.Restart(s.t)
}

func (s *soak) playRogue() {
	for _, id := range someProducts(products / 2) {
		testserver.Must(s.t, s.redis.Client.Del(s.t.Context(), entryKey(id)).Err())
	}
	time.Sleep(calm)
	testserver.Must(s.t, s.redis.Client.FlushAll(s.t.Context()).Err())
}

// rollRedisBack brings back entries that have since been replaced.
func (s *soak) rollRedisBack() {
	testserver.Must(s.t, s.redis.Client.Save(s.t.Context()).Err())
	time.Sleep(calm)
	down := time.Now()
	s.redis.Kill()
	time.Sleep(outage / 2)
	s.redis.Restart(s.t)
	s.shop.history.recordRollback(span{down, time.Now()})
}

func entryKey(id int64) string { return fmt.Sprintf("%s%d:v1", apptest.KeyPrefix, id) }

// awaitLagAndSale trades on until an answer has lagged an edit and one was in a sale.
// Without them a run proves too little, and a slow machine may not yet have had either.
func (s *soak) awaitLagAndSale() {
	testserver.Eventually(s.t, "an answer that lags, and one in a sale", func() bool {
		if verdict := s.shop.history.check(); verdict.lagging > 0 && verdict.inSale > 0 {
			return true
		}
		workers := newWorkers(s.t.Context())
		defer workers.stop()
		s.shop.open(workers)
		time.Sleep(3 * calm)
		return false
	})
}

func (s *soak) checkPromises(recorded *history) {
	verdict := recorded.check()
	s.t.Logf("requests by status: %v", s.shop.statuses)
	s.t.Logf("%d batches acknowledged; %v", len(recorded.acknowledged()), verdict)
	for _, broken := range verdict.broken[:min(len(verdict.broken), 10)] {
		s.t.Error(broken)
	}
}

// checkEditsAreStored finds every acknowledged batch, confirmed, and each
// product at its last price. It also notes the times that have moved earlier.
func (s *soak) checkEditsAreStored(recorded *history) {
	for _, c := range recorded.acknowledged() {
		var stored batchAnswer
		testserver.Eventually(s.t, fmt.Sprint("the confirmation of batch ", c.batchID), func() bool {
			stored = apptest.Decode[batchAnswer](s.survivor.admin.Get(fmt.Sprint("/admin/v1/batches/", c.batchID)).Want(http.StatusOK))
			return stored.State != "applied"
		})
		if stored.State != "visible" || stored.Note != c.note() || stored.Total != len(c.ids) {
			s.t.Errorf("%s was acknowledged as batch %d, which is now %+v", c.note(), c.batchID, stored)
		}
		if stored.VisibleBy.Before(c.visibleBy) {
			c.visibleBy = stored.VisibleBy
		}
	}
	for id := int64(1); id <= products; id++ {
		stored := apptest.Decode[productAnswer](s.survivor.admin.Get(fmt.Sprint("/admin/v1/products/", id)).Want(http.StatusOK))
		if !recorded.mayEndAt(id, stored.Price) {
			s.t.Errorf("product %d is stored at %d, which loses an acknowledged edit", id, stored.Price)
		}
	}
}
