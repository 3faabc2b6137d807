package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/sampletraffic"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// startPatient keeps a busy test machine from looking like a failing server.
func startPatient(site *apptest.Site, flags ...string) *apptest.Instance {
	patient := []string{"--redis-timeout", "10s", "--lease-wait", "20s", "--db-queue-wait", "10s", "--db-read-timeout", "10s", "--lease", "21s"}
	return site.Start(append(patient, flags...)...)
}

func productPath(id int64) string { return fmt.Sprint("/api/v1/products/", id) }

func firstIDs(n int64) (ids []int64) {
	for id := range n {
		ids = append(ids, id+1)
	}
	return ids
}

func wantHeader(t *testing.T, response *apptest.Response, name, prefix string) {
	t.Helper()
	if got := response.Header.Get(name); !strings.HasPrefix(got, prefix) {
		t.Errorf("%s: %s is %q, want it to begin %q", response.Request.URL, name, got, prefix)
	}
}

func TestCustomersGetProducts(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		shop := startPatient(site.Seed(100))
		customer := shop.Customer
		testserver.Must(t, shop.DB().Exec("UPDATE shelflife_products SET status = 'withdrawn' WHERE id = 9").Error)

		first := customer.Get(productPath(1)).Want(http.StatusOK, `"id":1,`)
		wantHeader(t, first, "Cache-Status", "Shelflife; fwd=miss; stored; ttl=")
		wantHeader(t, first, "Cache-Control", "no-cache")
		wantHeader(t, first, "Content-Type", "application/json")
		wantHeader(t, customer.Get(productPath(1)).Want(http.StatusOK, first.Body), "Cache-Status", "Shelflife; hit")
		wantHeader(t, customer.Do(http.MethodHead, productPath(1), nil), "Content-Length", fmt.Sprint(len(first.Body)))

		etag := first.Header.Get("ETag")
		for _, tags := range []string{etag, `"other", W/` + etag, "*"} {
			same := customer.With("If-None-Match", tags).Get(productPath(1)).Want(http.StatusNotModified)
			wantHeader(t, same, "ETag", etag)
			wantHeader(t, same, "Cache-Control", "no-cache")
		}

		const many = "/api/v1/products?ids=3,777,1,%209&ids=2"
		list := customer.Get(many).Want(http.StatusOK, first.Body, `"missing":[777,9]`)
		if items := apptest.Decode[struct{ Items []detail.Document }](list).Items; len(items) != 3 || items[0].ID != 3 || items[1].ID != 1 || items[2].ID != 2 {
			t.Errorf("got %+v, want 3, 1 and 2", items)
		}
		revisit := customer.With("If-None-Match", list.Header.Get("ETag"))
		revisit.Get(many).Want(http.StatusNotModified)
		revisit.Get(many + ",778").Want(http.StatusOK)
		customer.Get("/api/v1/products?ids=777").Want(http.StatusOK, `{"items":[],"missing":[777]}`)
		hundred := "?ids=1" + strings.Repeat(",2", 99)
		customer.Get("/api/v1/products"+hundred).Want(http.StatusOK, `"missing":[]`)

		for _, test := range []struct {
			path   string
			status int
			code   string
		}{
			{"/9", http.StatusNotFound, "product_not_found"},
			{"/777", http.StatusNotFound, "product_not_found"},
			{"/0", http.StatusBadRequest, "id_invalid"},
			{"/-1", http.StatusBadRequest, "id_invalid"},
			{"/abc", http.StatusBadRequest, "id_invalid"},
			{"/9223372036854775808", http.StatusBadRequest, "id_invalid"},
			{"", http.StatusBadRequest, "ids_required"},
			{"?ids=1,,2", http.StatusBadRequest, "id_invalid"},
			{hundred + ",3", http.StatusBadRequest, "too_many_ids"},
		} {
			refusal := customer.Get("/api/v1/products"+test.path).Want(test.status, `"code":"`+test.code+`"`)
			wantHeader(t, refusal, "Content-Type", "application/problem+json")
		}

		testserver.Must(t, shop.DB().Exec("UPDATE shelflife_products SET attributes = '{oops' WHERE id = 50").Error)
		customer.Get("/api/v1/products?ids=50,51").Want(http.StatusInternalServerError)
		customer.Get(productPath(51)).Want(http.StatusOK)
	})
}

func TestOnlyNamedOriginsMayCallFromAPage(t *testing.T) {
	t.Parallel()
	const storefront = "https://shop.example.com"
	customer := startPatient(apptest.Production(t).Seed(1), "--cors-origins", "https://m.example.com,"+storefront).Customer
	for _, path := range []string{productPath(1), productPath(2)} {
		response := customer.With("Origin", storefront).Get(path)
		wantHeader(t, response, "Access-Control-Allow-Origin", storefront)
		wantHeader(t, response, "Access-Control-Expose-Headers", "ETag")
	}
	preflight := customer.With("Origin", storefront).Do(http.MethodOptions, productPath(1), nil).Want(http.StatusNoContent)
	wantHeader(t, preflight, "Access-Control-Allow-Headers", "If-None-Match")
	if allowed := customer.With("Origin", "https://other.example.com").Get(productPath(1)).Header.Get("Access-Control-Allow-Origin"); allowed != "" {
		t.Errorf("another site is allowed, as %q", allowed)
	}
}

func TestAnOldETagNeverHidesANewPrice(t *testing.T) {
	t.Parallel()
	shop := startPatient(apptest.Production(t).Seed(2), "--ttl", "1s", "--ttl-jitter", "0s")
	// nextBody waits until a client that holds an answer's ETag is given another.
	nextBody := func(old *apptest.Response) (response *apptest.Response) {
		testserver.Eventually(t, "a new body", func() bool {
			response = shop.Customer.With("If-None-Match", old.Header.Get("ETag")).Get(old.Request.URL.Path)
			return response.Status != http.StatusNotModified
		})
		return response
	}

	old := shop.Customer.Get(productPath(1))
	testserver.Must(t, shop.DB().Exec("UPDATE shelflife_products SET price = 4242, currency = 'CNY' WHERE id = 1").Error)
	nextBody(old).Want(http.StatusOK, `"price":"42.42"`, `"version":1`)

	editor, starts := shop.Machine(access.Editor), time.Now().Add(3*time.Second)
	editor.PostJSON("/admin/v1/batches",
		`{"items": [{"id": 2, "price": "7.77"}], "confirm": true, "starts_at": "`+starts.Format(time.RFC3339Nano)+`"}`).Want(http.StatusCreated)
	planned := shop.Customer.Get(productPath(2)).Want(http.StatusOK, `"version":2`)
	if strings.Contains(planned.Body, `"7.77"`) {
		t.Fatalf("%v before the sale, a customer got %s", time.Until(starts), planned.Body)
	}
	nextBody(planned).Want(http.StatusOK, `"price":"7.77"`, `"version":2`, "regular_price")
}

func TestAProductCreatedAnywhereIsServedEverywhere(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(10)
	a, b := startPatient(site, "--no-bloom-filter"), startPatient(site)
	const id = 9_000_000_000
	wantHeader(t, a.Customer.Get(productPath(id)).Want(http.StatusNotFound), "Cache-Status", "Shelflife; fwd=miss; stored")

	a.Machine(access.Editor).PostJSON("/admin/v1/products",
		fmt.Sprintf(`{"id": %d, "sku": "NEW-1", "name": "New", "price": "1.00", "currency": "CNY"}`, id)).Want(http.StatusCreated)
	// The cached "no such product" lives a minute at least, which is past Eventually's patience.
	testserver.Eventually(t, "the other instance to serve it", func() bool { return b.Customer.Get(productPath(id)).Status == http.StatusOK })
}

func TestTheDemoKeepsItsFirstPagesCached(t *testing.T) {
	t.Parallel()
	shop := startPatient(apptest.Embedded(t), "--demo")
	testserver.Eventually(t, "traffic on every product", func() bool { return len(shop.Cache().HotKeys(1000)) >= sampletraffic.Products-5 })
	testserver.Eventually(t, "every one to be cached, with expiries spread out", func() bool {
		sightings, err := shop.Cache().Look(t.Context(), firstIDs(sampletraffic.Products))
		slices.SortFunc(sightings, func(a, b cachesvc.Sighting) int { return cmp.Compare(a.TTL, b.TTL) })
		return err == nil && sightings[0].Cached && sightings[len(sightings)-1].TTL-sightings[0].TTL > 15*time.Second
	})
}
