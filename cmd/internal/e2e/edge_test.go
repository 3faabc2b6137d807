package e2e

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var withVarnish = flag.Bool("edge.varnish", false, "also run the edge tests behind Varnish, which must be installed")

// eachEdge runs test behind each arrangement of caches that docs/edge.md allows.
func eachEdge(t *testing.T, edgeTTL string, test func(t *testing.T, instance *apptest.Instance, e *edge)) {
	type layer func(t testing.TB, upstreamURL string) string
	edges := map[string][]layer{"nginx": {testserver.StartNginx}}
	if *withVarnish {
		edges["Varnish"] = []layer{testserver.StartVarnish}
		edges["Varnish before nginx"] = []layer{testserver.StartNginx, testserver.StartVarnish}
		edges["Varnish before Varnish"] = []layer{testserver.StartVarnish, testserver.StartVarnish}
	}
	for name, layers := range edges {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			instance := startPatient(apptest.Embedded(t).Seed(3), "--edge-ttl", edgeTTL, "--local-lag", "100ms")
			e := &edge{passed: map[string][]int{}}
			front := e.tap(t, instance)
			for _, start := range layers {
				front = start(t, front)
			}
			e.Client = apptest.NewClient(t, front)
			test(t, instance, e)
		})
	}
}

// An edge is a customer in front of the caches, and a record of what gets past them.
type edge struct {
	*apptest.Client
	mu     sync.Mutex
	passed map[string][]int
}

func (e *edge) tap(t *testing.T, instance *apptest.Instance) (tapURL string) {
	target, err := url.Parse(instance.APIURL())
	testserver.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(response *http.Response) error {
		e.mu.Lock()
		defer e.mu.Unlock()
		path := response.Request.URL.RequestURI()
		e.passed[path] = append(e.passed[path], response.StatusCode)
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}

// statuses are those that Shelflife has answered for a path.
func (e *edge) statuses(path string) []int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.passed[path]
}

func (e *edge) price(id int64) string {
	return apptest.Decode[struct{ Price string }](e.Get(productPath(id)).Want(http.StatusOK)).Price
}

func TestCachesInFrontKeepAnswersAndNoErrors(t *testing.T) {
	t.Parallel()
	eachEdge(t, "1m", func(t *testing.T, _ *apptest.Instance, e *edge) {
		for path, want := range map[string]struct{ status, passed int }{
			productPath(1):                  {http.StatusOK, 1},
			productPath(99):                 {http.StatusNotFound, 1},
			"/api/v1/products?ids=2,3,9999": {http.StatusOK, 1},
			"/api/v1/products/mug":          {http.StatusBadRequest, 3},
			"/api/v1/nothing":               {http.StatusNotFound, 3},
		} {
			for range 3 {
				e.Get(path).Want(want.status)
			}
			if got := e.statuses(path); len(got) != want.passed {
				t.Errorf("%s: Shelflife answered %v, want %d requests", path, got, want.passed)
			}
		}
		e.With("If-None-Match", e.Get(productPath(1)).Header.Get("ETag")).Get(productPath(1)).Want(http.StatusNotModified)
		if got := e.statuses(productPath(1)); len(got) != 1 {
			t.Errorf("the cache did not answer the 304 itself: %v", got)
		}
	})
}

func TestEditsAndSalesShowOnTimeBehindCaches(t *testing.T) {
	t.Parallel()
	eachEdge(t, "3s", func(t *testing.T, instance *apptest.Instance, e *edge) {
		// Confirmed comes only when the copy in front has gone too.
		e.price(1)
		publishAndConfirm(t, instance, submitPrice(t, instance, batch.Spec{}, "77", 1))
		if got := e.price(1); got != "77.00" {
			t.Errorf("once confirmed, the price is %s", got)
		}

		starts := time.Now().Add(4 * time.Second)
		sale := batch.Spec{StartsAt: &starts, EndsAt: new(starts.Add(3 * time.Second))}
		submitPrice(t, instance, sale, "1", 2)
		for done := false; !done; time.Sleep(50 * time.Millisecond) {
			began := time.Now()
			onSale, ended := e.price(2) == "1.00", time.Now()
			during, outside := began.After(starts) && ended.Before(*sale.EndsAt), ended.Before(starts) || began.After(*sale.EndsAt)
			if onSale && outside || !onSale && during {
				t.Fatalf("%v after the start, on sale is %t", began.Sub(starts), onSale)
			}
			done = began.After(*sale.EndsAt)
		}
	})
}

func TestNginxRenewsItsCopyByA304(t *testing.T) {
	t.Parallel()
	instance := startPatient(apptest.Embedded(t).Seed(1), "--edge-ttl", "1s")
	customer := apptest.NewClient(t, testserver.StartNginx(t, instance.APIURL()))
	var last string
	testserver.Eventually(t, "a hit after a revalidation", func() bool {
		response := customer.Get(productPath(1)).Want(http.StatusOK)
		wantHeader(t, response, "Cache-Control", "no-cache") // for a second layer
		before := last
		last = response.Header.Get("X-Cache")
		return before == "REVALIDATED" && last == "HIT"
	})
}

var keptControl = regexp.MustCompile(`^public, max-age=0, s-maxage=(\d+), must-revalidate, stale-while-revalidate=0, stale-if-error=0$`)

func TestTheEdgeTTLIsInTheHeaders(t *testing.T) {
	t.Parallel()
	instance := startPatient(apptest.Embedded(t).Seed(3), "--edge-ttl", "20m", "--ttl", "1h", "--cors-origins", "https://shop.example.com")
	submitPrice(t, instance, batch.Spec{StartsAt: new(time.Now().Add(10 * time.Minute))}, "1", 2)
	for path, most := range map[string]int{productPath(1): 1200, productPath(2): 598, "/api/v1/products?ids=1,2,3": 598} {
		first := instance.Customer.Get(path).Want(http.StatusOK)
		again := instance.Customer.With("If-None-Match", first.Header.Get("ETag")).Get(path).Want(http.StatusNotModified)
		for _, response := range []*apptest.Response{first, again} {
			control := response.Header.Get("Cache-Control")
			if seconds, err := strconv.Atoi(keptControl.ReplaceAllString(control, "$1")); err != nil || seconds > most || seconds < most-60 {
				t.Errorf("%s: %d with %q, want an s-maxage of about %d", path, response.Status, control, most)
			}
			wantHeader(t, response, "Vary", "Origin")
		}
	}
}
