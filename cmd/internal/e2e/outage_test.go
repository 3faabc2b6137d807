package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

const staleStatus = "Shelflife; hit; detail=stale"

func TestBusyProductsAreServedStaleThroughAnOutage(t *testing.T) {
	t.Parallel()
	const busy, onSale, replaced, neverRead = 1, 2, 3, 4
	server := testserver.StartMariaDB(t)
	site := quickly(apptest.ProductionOn(t, server.NewDatabase(t))).Seed(4)
	shop := startPatient(site, "--stale-if-error", "1h", "--edge-ttl", "1m", "--ttl", "1h")
	customer := shop.Customer

	saleStart := time.Now().Add(10 * time.Second)
	submitPrice(t, shop, batch.Spec{StartsAt: &saleStart}, "7", onSale)
	price := shop.Price(busy)
	shop.Price(onSale)
	shop.Price(replaced)
	submitPrice(t, shop, batch.Spec{}, "8", replaced)
	server.Kill()
	testserver.Must(t, site.Redis.Client.FlushAll(t.Context()).Err())

	testserver.Eventually(t, "the copies to be spent", func() bool {
		return customer.Get(productPath(busy)).Header.Get("Cache-Status") == staleStatus && customer.Get(productPath(replaced)).Status != http.StatusOK
	})
	for path, texts := range map[string][]string{
		productPath(busy):                         {`"price":"` + price + `"`},
		"/api/v1/products?ids=1":                  {`"missing":[]}`},
		"/api/v1/products?ids=4,1,3&partial=true": {`{"items":[{"id":1,`, `}],"missing":[],"unavailable":[4,3]}`},
	} {
		response := customer.Get(path).Want(http.StatusOK, texts...)
		wantHeader(t, response, "Cache-Status", staleStatus)
		wantHeader(t, response, "Cache-Control", "no-store")
	}
	wantHeader(t, customer.Get("/api/v1/products?ids=4&partial=true").Want(http.StatusOK, `"items":[]`), "Cache-Control", "no-store")
	customer.Get("/api/v1/products?ids=1,4").Want(http.StatusServiceUnavailable, "product_unavailable")
	customer.Get("/api/v1/products?ids=1&partial=perhaps").Want(http.StatusBadRequest, "partial_invalid")
	customer.Get(productPath(neverRead)).Want(http.StatusServiceUnavailable)

	testserver.Eventually(t, "the incident to name stale answers", func() bool {
		return slices.ContainsFunc(shop.Desk().Active(), func(i incident.Incident) bool {
			return i.Scope == incident.ScopeDatabase && strings.Contains(string(i.Effect()), "served stale") && strings.Contains(i.Detail.String(), "3600 seconds")
		})
	})
	testserver.Eventually(t, "the settings to be stale", func() bool { return shop.Cache().Lifetimes().TTL == time.Second })
	if l := shop.Cache().Lifetimes(); l.LocalLag != time.Second {
		t.Errorf("the outage has left the lifetimes %+v", l)
	}
	testserver.Eventually(t, "the sale to start", func() bool { return shop.Price(onSale) == "7.00" })
	metrics := shop.Visitor().Get("/metrics").Want(http.StatusOK, `shelflife_cache_events_total{event="stale"}`, "\nshelflife_cache_copies_last 0")
	if strings.Contains(metrics.Body, `{event="stale"} 0`) {
		t.Error("no stale answer was counted")
	}

	server.Restart(t)
	testserver.Eventually(t, "a fresh answer", func() bool {
		return strings.Contains(customer.Get(productPath(busy)).Header.Get("Cache-Control"), "s-maxage")
	})
	if got := shop.Price(replaced); got != "8.00" {
		t.Errorf("after the outage, the edited product costs %s", got)
	}
}

func TestAFlushDoesNotReachBusyProducts(t *testing.T) {
	t.Parallel()
	const lag = 100 * time.Millisecond
	site := apptest.Production(t).Seed(1)
	lasting, short := startPatient(site, "--local-lag", lag.String()), startPatient(site, "--local-lag", lag.String(), "--no-lasting-copies")
	survivesFlush := func(instance *apptest.Instance) bool {
		instance.Price(1)
		testserver.Must(t, site.Redis.Client.FlushAll(t.Context()).Err())
		time.Sleep(lag)
		return strings.Contains(instance.Customer.Get(productPath(1)).Header.Get("Cache-Status"), "detail=local")
	}
	testserver.Eventually(t, "a copy that lasts", func() bool { return survivesFlush(lasting) })
	if survivesFlush(short) {
		t.Error("a copy lasted with --no-lasting-copies")
	}

	// Redis agrees with the database, so the page must not blame the shop's own pages alone.
	testserver.Must(t, short.DB().Exec("UPDATE shelflife_products SET price = 600").Error)
	testserver.Must(t, site.Redis.Client.FlushAll(t.Context()).Err())
	cacheProducts(t, short, 1)
	short.Staff(access.Viewer).Get("/why?sku=1").Want(http.StatusOK, "the cache is up to date", "plain SQL is the exception")

	publishAndConfirm(t, short, submitPrice(t, short, batch.Spec{}, "7", 1))
	if got := lasting.Price(1); got != "7.00" {
		t.Errorf("the edit is confirmed, and another instance gives %s", got)
	}
}
