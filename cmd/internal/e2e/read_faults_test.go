package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
)

// A loadedShop is an instance whose customers never stop, and fail the test on
// any answer but 200. It has no local copies, so each request meets the fault.
type loadedShop struct {
	*apptest.Instance
	t        *testing.T
	answered atomic.Int64
}

const (
	loadedProducts = 50
	loadedQueries  = 2
)

// loadShop starts a shop on MariaDB and the given Redis, with the ACL's accounts.
func loadShop(t *testing.T, redisURL string, accounts redisacl.Accounts) *loadedShop {
	site := apptest.Embedded(t)
	site.Database = database.Config{URL: testserver.MariaDBURL(t)}
	site.Flags = []string{
		"--db", site.Database.URL,
		"--redis", testserver.AsUser(t, redisURL, accounts.Service.Name, accounts.Service.Password),
		"--watch-redis", testserver.AsUser(t, redisURL, accounts.Watcher.Name, accounts.Watcher.Password),
	}
	shop := &loadedShop{t: t, Instance: site.Seed(loadedProducts).Start("--local-copy-mb", "0", "--db-reads", fmt.Sprint(loadedQueries),
		"--db-queue-wait", "2500ms", "--db-read-timeout", "3s", "--lease", "6s")}

	client := crowdClient(t)
	var customers sync.WaitGroup
	for range 8 {
		customers.Go(func() { shop.browse(t.Context(), client) })
	}
	t.Cleanup(func() {
		customers.Wait()
		if waits := shop.DB().Pool().Stats().WaitCount; waits > 0 {
			t.Errorf("the database pool ran out %d times", waits)
		}
	})
	shop.awaitHealth()
	return shop
}

func (s *loadedShop) browse(ctx context.Context, client *http.Client) {
	for ctx.Err() == nil {
		status, err := fetchStatus(context.WithoutCancel(ctx), client, s.APIURL()+productPath(1+rand.N[int64](loadedProducts)))
		if queries := s.Cache().Status().Queries; status != http.StatusOK || queries > loadedQueries {
			s.t.Errorf("status %d, %v, with %d queries running", status, err, queries)
			return
		}
		s.answered.Add(1)
		time.Sleep(20 * time.Millisecond) // leaves other tests some of the machine
	}
}

// awaitHealth waits until Redis takes a write of every product, and serves them all.
func (s *loadedShop) awaitHealth() {
	s.t.Helper()
	ids, path := firstIDs(loadedProducts), "/api/v1/products?"
	for _, id := range ids {
		path += fmt.Sprint("&ids=", id)
	}
	testserver.Eventually(s.t, "Redis to serve every product", func() bool {
		return s.Cache().Refresh(s.t.Context(), ids) == nil &&
			s.Customer.Get(path).Want(http.StatusOK).Header.Get("Cache-Status") == "Shelflife; hit; detail=redis"
	})
}

// endure lets customers meet a fault that has just begun.
func (s *loadedShop) endure() {
	s.t.Helper()
	queries, answered := cacheQueries(s.t, s.Instance), s.answered.Load()
	testserver.Eventually(s.t, "customers to be answered", func() bool { return s.answered.Load() >= answered+100 })
	if cacheQueries(s.t, s.Instance) == queries {
		s.t.Error("the fault sent no customer to the database")
	}
}

func faultAccounts(t *testing.T) (accounts redisacl.Accounts, config []string) {
	accounts, err := redisacl.Users(redisacl.Config{Prefix: apptest.KeyPrefix})
	testserver.Must(t, err)
	return accounts, []string{accounts.Service.String(), accounts.Watcher.String()}
}

func TestCustomersAreServedThroughFaultsOfARedisOverTLS(t *testing.T) {
	t.Parallel()
	accounts, config := faultAccounts(t)
	server := testserver.StartTLSRedis(t, config...)
	shop := loadShop(t, server.URL(), accounts)

	server.Freeze()
	shop.endure()
	server.Thaw()
	shop.awaitHealth()

	server.Kill()
	shop.endure()
	server.Restart(t) // empty, and knowing no script
	shop.awaitHealth()
}

func TestCustomersAreServedThroughASentinelFailover(t *testing.T) {
	t.Parallel()
	accounts, config := faultAccounts(t)
	group := testserver.StartSentinel(t, config...)
	shop := loadShop(t, group.URL(), accounts)

	group.Primary.Kill()
	shop.endure()
	group.AwaitPromotion(t)
	shop.awaitHealth()
}

func TestCustomersAreServedThroughAClusterFailover(t *testing.T) {
	t.Parallel()
	accounts, config := faultAccounts(t)
	cluster := testserver.StartCluster(t, config...)
	cluster.AddReplica(t, cluster.Nodes[0])
	shop := loadShop(t, cluster.URL(), accounts)

	// A host that is gone sends no reset, so the client must find out by itself.
	cluster.Nodes[0].Freeze()
	shop.endure()
	shop.awaitHealth()
}

func TestCachedProductsOutliveTheDatabase(t *testing.T) {
	t.Parallel()
	server := testserver.StartMariaDB(t)
	site := apptest.ProductionOn(t, server.NewDatabase(t)).Seed(3)
	shop := site.Start("--redis-timeout", "10s", "--db-read-timeout", "1s")
	served := func(id int64) {
		t.Helper()
		testserver.Eventually(t, "the product", func() bool { return shop.Customer.Get(productPath(id)).Status == http.StatusOK })
	}
	refused := func(path string) {
		t.Helper()
		response := shop.Customer.Get(path).Want(http.StatusServiceUnavailable, "product_unavailable")
		wantHeader(t, response, "Retry-After", "1")
		if strings.Contains(response.Body, "127.0.0.1") {
			t.Errorf("a customer was told %s", response.Body)
		}
	}
	served(1)

	server.Freeze() // only the time limit can end this request
	refused(productPath(2))
	shop.Price(1)

	server.Kill()
	for !shop.Cache().Status().DatabaseDown {
		refused(productPath(2))
	}
	refused("/api/v1/products?ids=1,2") // and not reported as missing
	shop.Price(1)
	testserver.Must(t, site.Redis.Client.PExpire(t.Context(), shop.Cache().Key(1), time.Millisecond).Err())
	testserver.Eventually(t, "the entry to end", func() bool { return shop.Customer.Get(productPath(1)).Status != http.StatusOK })
	refused(productPath(1))

	server.Restart(t)
	served(1)
	served(2)
}
