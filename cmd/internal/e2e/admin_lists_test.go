package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

type listedItem struct {
	ID                          int64
	Price, Status, Phase, State string
	RegularPrice                string `json:"regular_price"`
}

func inAYear() string { return time.Now().UTC().AddDate(1, 0, 0).Format(time.RFC3339) }

// readList follows a list to its end, and calls between after each page.
func readList(erp *apptest.Client, path string, between func()) (items []listedItem, pages int) {
	for after := ""; ; between() {
		page := apptest.Decode[struct {
			Items []listedItem
			Next  string
		}](erp.Get(path + "&after=" + after).Want(http.StatusOK))
		items, pages = append(items, page.Items...), pages+1
		if after = page.Next; after == "" {
			return items, pages
		}
	}
}

func TestTheProductListHasEveryProductOnceAtThePriceInForce(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		const products = 300
		shop := site.Seed(products).Start()
		erp := shop.Machine(access.Editor)
		postForBatch(erp, "/admin/v1/batches?confirm", `{"items": [{"id": 1, "price": "10"}, {"id": 2, "price": "20", "status": "withdrawn"}]}`)
		postForBatch(erp, "/admin/v1/batches?ends_at="+inAYear(), `{"items": [{"id": 1, "price": "8"}]}`)

		items, pages := readList(shop.Machine(access.Viewer), "/admin/v1/products?limit=150", func() {
			postForBatch(erp, "/admin/v1/batches", `{"items": [{"id": 3, "status": "withdrawn"}, {"id": 299, "name": "A", "new_sku": "A"}]}`)
		})
		if len(items) != products || pages != 2 {
			t.Fatalf("%d products on %d pages", len(items), pages)
		}
		for i, item := range items {
			if item.ID != int64(i+1) {
				t.Fatalf("product %d is in place %d", item.ID, i+1)
			}
		}
		want := []listedItem{{ID: 1, Price: "8.00", RegularPrice: "10.00", Status: "on_sale"}, {ID: 2, Price: "20.00", RegularPrice: "20.00", Status: "withdrawn"}}
		if !slices.Equal(items[:2], want) {
			t.Errorf("the list begins %+v", items[:2])
		}

		testserver.Must(t, shop.DB().Exec("UPDATE shelflife_products SET description = ? WHERE id <= 150", strings.Repeat("x", 30_000)).Error)
		if items, pages = readList(erp, "/admin/v1/products?limit=1000", func() {}); len(items) != products || pages != 2 {
			t.Errorf("with 4.5 MB of text, %d products on %d pages", len(items), pages)
		}
	})
}

func TestBatchesAndSalesAreListedNewestFirst(t *testing.T) {
	t.Parallel()
	erp := apptest.Embedded(t).Seed(3).Start().Machine(access.Editor)
	for i, times := range []string{"ends_at=" + inAYear(), "starts_at=" + inAYear(), "starts_at=" + inAYear()} {
		postForBatch(erp, "/admin/v1/batches?"+times, fmt.Sprintf(`{"items": [{"id": %d, "weight": 77}]}`, i+1))
	}
	postForBatch(erp, "/admin/v1/sales/2/end", "")
	erp.PostJSON("/admin/v1/batches?dry_run", `{"items": [{"id": 1, "weight": 78}]}`).Want(http.StatusOK)

	for path, want := range map[string]string{
		"/batches?limit=3":                "4, 3, 2, 1",
		"/batches?state=failed,discarded": "5",
		"/batches?state=failed":           "",
		"/sales?limit=1":                  "3 upcoming, 2 cancelled, 1 running",
		"/sales?limit=1&only=open":        "3 upcoming, 1 running",
	} {
		items, _ := readList(erp, "/admin/v1"+path, func() {})
		var got []string
		for _, item := range items {
			got = append(got, strings.TrimSpace(fmt.Sprint(item.ID, " ", item.Phase)))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s lists %q, want %s", path, got, want)
		}
	}
	erp.Get("/admin/v1/products?cursor=2").Want(http.StatusUnprocessableEntity, `"field":"cursor"`)
	for path, field := range map[string]string{"/products?limit=1001": "limit", "/sales?after=x": "after", "/sales?only=x": "only", "/batches?state=done": "state"} {
		erp.Get("/admin/v1"+path).Want(http.StatusBadRequest, `"field":"`+field+`"`)
	}
}

func TestAnERPPublishesAfterTheFactAndWaits(t *testing.T) {
	t.Parallel()
	shop := apptest.Production(t).Seed(1).Start("--local-lag", "100ms")
	erp := shop.Machine(access.Editor)
	shop.Price(1)
	edit := postForBatch(erp, "/admin/v1/batches?confirm", `{"items": [{"id": 1, "price": "7"}]}`)
	erp.Get(edit.path()+"?wait=300ms").Want(http.StatusOK, `"state":"applied"`, `"publish_now":false`)
	erp.Get(edit.path()+"?wait=61s").Want(http.StatusBadRequest, "bad_wait")
	shop.Machine(access.Viewer).PostJSON(edit.path()+"/publish", "").Want(http.StatusForbidden)

	for range 2 {
		erp.PostJSON(edit.path()+"/publish", "").Want(http.StatusOK, `"publish_now":true`)
	}
	erp.Get(edit.path()+"?wait=60s").Want(http.StatusOK, `"state":"visible"`)
	if price := shop.Price(1); price != "7.00" {
		t.Errorf("customers get %s", price)
	}
	erp.Get("/admin/v1/batches").Want(http.StatusOK, `"total":1,"visible":1`, `"publish_now":true`)

	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 404}]}`).Want(http.StatusUnprocessableEntity)
	erp.Get("/admin/v1/batches/2?wait=60s").Want(http.StatusOK, `"state":"discarded"`)
	erp.PostJSON("/admin/v1/batches/2/publish", "").Want(http.StatusConflict, "batch_not_applied")
	erp.PostJSON("/admin/v1/batches/404/publish", "").Want(http.StatusNotFound)
}
