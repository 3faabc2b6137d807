package e2e

import (
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// cacheQueries is how many queries the instances' caches have sent.
func cacheQueries(t *testing.T, instances ...*apptest.Instance) (sum int) {
	t.Helper()
	line := regexp.MustCompile(`(?m)^shelflife_database_reads_total (\d+)$`)
	for _, instance := range instances {
		match := line.FindStringSubmatch(instance.Visitor().Get("/metrics").Body)
		if match == nil {
			t.Fatal("no metric counts the queries")
		}
		queries, err := strconv.Atoi(match[1])
		testserver.Must(t, err)
		sum += queries
	}
	return sum
}

// fetchStatus is a customer's request that may be made off the test's goroutine.
func fetchStatus(ctx context.Context, client *http.Client, url string) (int, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return response.StatusCode, err
}

func crowdClient(t *testing.T) *http.Client {
	client := &http.Client{Timeout: testserver.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
	t.Cleanup(client.CloseIdleConnections)
	return client
}

// It runs alone, since its goroutines would keep other tests' queries waiting for seconds.
func TestAThousandReadersOfAColdKeyCauseOneQuery(t *testing.T) {
	site := apptest.Production(t).Seed(1)
	instances := []*apptest.Instance{startPatient(site), startPatient(site), startPatient(site)}
	client := crowdClient(t)

	// The lease is held until every request has been sent, so that all truly wait at once.
	lease := "lock:{" + instances[0].Cache().Key(1) + "}"
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), lease, "the test's", 20*time.Second).Err())
	var sending, waiting sync.WaitGroup
	for i := range 1000 {
		sending.Add(1)
		waiting.Go(func() {
			sent := sync.OnceFunc(sending.Done)
			defer sent()
			ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { sent() }})
			if status, err := fetchStatus(ctx, client, instances[i%3].APIURL()+productPath(1)); status != http.StatusOK {
				t.Errorf("status %d, %v", status, err)
			}
		})
	}
	sending.Wait()
	testserver.Must(t, site.Redis.Client.Del(t.Context(), lease).Err())
	waiting.Wait()

	if queries := cacheQueries(t, instances...); queries != 1 {
		t.Errorf("%d queries", queries)
	}
}

func TestAHotKeyCrossesTenExpiriesWithNobodyWaiting(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	flags := []string{"--ttl", "1h", "--ttl-jitter", "0s", "--local-lag", "10ms"}
	a, b := startPatient(site, flags...), startPatient(site, flags...)
	a.Price(1)

	// The test ages the entry itself, so that a stall cannot add an expiry.
	key := a.Cache().Key(1)
	for range 10 {
		testserver.Must(t, site.Redis.Client.Expire(t.Context(), key, time.Minute).Err())
		testserver.Eventually(t, "a refresh", func() bool {
			for _, instance := range []*apptest.Instance{a, b} {
				wantHeader(t, instance.Customer.Get(productPath(1)).Want(http.StatusOK), "Cache-Status", "Shelflife; hit")
			}
			return site.Redis.Client.TTL(t.Context(), key).Val() > time.Minute
		})
	}
	if queries := cacheQueries(t, a, b); queries != 1+10 {
		t.Errorf("%d queries for a miss and ten expiries", queries)
	}
}

func TestUnknownIDsHardlyReachTheDatabase(t *testing.T) {
	t.Parallel()
	const products, lookups = 1000, 100_000
	site := apptest.Production(t).Seed(products)
	db := testserver.OpenDatabase(t, site.Database)
	testserver.Must(t, db.Exec("UPDATE shelflife_products SET id = id * 1000 ORDER BY id DESC").Error)
	shop := startPatient(site)
	testserver.Eventually(t, "the filter", func() bool { return shop.Cache().Status().FilterActive })

	// One at a time, so that grouping cannot flatter the count.
	refused := 0
	for i := range int64(lookups) {
		id := 1 + 20*i // half lie in gaps, and half above the highest id
		answer, err := shop.Cache().Get(t.Context(), id)
		if err != nil || answer.Found {
			t.Fatalf("id %d: got %+v, %v", id, answer, err)
		}
		if answer.Tier == cachesvc.TierFilter {
			refused++
		}
	}
	queries := cacheQueries(t, shop)
	t.Logf("%d lookups: %d refused by the filter, %d queries", lookups, refused, queries)
	if queries > 1000 {
		t.Error("want at most 1,000 queries")
	}
	shop.Price(products * 1000)
}
