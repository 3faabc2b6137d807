package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

type answeredBatch struct {
	ID         int64
	State      string
	Total      int
	Visible    int
	VisibleBy  time.Time `json:"visible_by"`
	PublishNow bool      `json:"publish_now"`
}

func (b answeredBatch) path() string { return fmt.Sprint("/admin/v1/batches/", b.ID) }

func postForBatch(erp *apptest.Client, path, body string) answeredBatch {
	return apptest.Decode[answeredBatch](erp.PostJSON(path, body).Want(http.StatusCreated))
}

func TestAnERPCreatesRepricesAndUndoes(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		shop := site.Start("--local-lag", "100ms")
		erp := shop.Machine(access.Editor)
		const mug = `{"id": 77, "sku": "MUG-1", "name": "Mug", "price": "10", "currency": "CNY", "attributes": {"size": 1.50}}`
		for range 2 {
			erp.With("Idempotency-Key", "mug").PostJSON("/admin/v1/products", mug).
				Want(http.StatusCreated, `"id":77`, `"price":"10.00"`, `"attributes":{"size":1.50}`, `"version":1`)
		}
		erp.PostJSON("/admin/v1/products", mug).Want(http.StatusConflict, `"code":"id_taken"`)

		const reprice = `{"items": [{"sku": "mug-1", "price": "12.50", "version": 1}, {"id": 5, "price": "1"}], "skip_errors": true, "publish_now": true}`
		erp.PostJSON("/admin/v1/batches?dry_run", reprice).
			Want(http.StatusOK, `"would_apply":true`, `"old":{"price":"10.00"},"new":{"price":"12.50"}`, `"line":2`)
		erp.Get("/admin/v1/products/77").Want(http.StatusOK, `"version":1`)

		keyed := erp.With("Idempotency-Key", "reprice")
		done := postForBatch(keyed, "/admin/v1/batches", reprice)
		if again := postForBatch(keyed, "/admin/v1/batches", reprice); again.ID != done.ID || done.Total != 1 || done.VisibleBy.IsZero() {
			t.Errorf("first %+v, then %+v", done, again)
		}
		keyed.PostJSON("/admin/v1/batches", `{"items": [{"id": 77, "price": "9"}]}`).Want(http.StatusUnprocessableEntity, "idempotency_key_reused")
		erp.Get("/admin/v1/prices?skus=MUG-1,none").Want(http.StatusOK, `"price":"12.50"`, `"version":2`, `"missing":["none"]`)
		erp.Get(done.path()+"/rows?only=errors").Want(http.StatusOK, `"outcome":"unmatched"`)

		awaitPrice := func(b answeredBatch, want string) {
			testserver.Eventually(t, "the batch to be visible", func() bool {
				b = apptest.Decode[answeredBatch](erp.Get(b.path()).Want(http.StatusOK))
				return b.State == "visible"
			})
			if got := shop.Price(77); got != want || b.Visible != 1 {
				t.Errorf("customers get %s, want %s; the batch is %+v", got, want, b)
			}
		}
		awaitPrice(done, "12.50")
		awaitPrice(postForBatch(erp, done.path()+"/undo", ""), "10.00")

		postForBatch(erp, "/admin/v1/batches", `{"upsert": true, "currency": "JPY", "items": [
			{"id": 77, "status": "withdrawn"}, {"sku": "CUP", "name": "Cup", "price": "500"}]}`)
		erp.Get("/admin/v1/prices?ids=78,77,78").Want(http.StatusOK, `"price":"500","regular_price":"500","currency":"JPY","version":1}],"missing":[77]`)
	})
}

func TestASlowBatchIsAcceptedAndFollowed(t *testing.T) {
	t.Parallel()
	shop := apptest.Production(t).Seed(2).Start()
	erp := shop.Machine(access.Editor)
	unlock := testserver.LockProduct(t, shop.DB(), 2)

	const reprice = `{"items": [{"id": 1, "price": "12.50"}, {"id": 2, "price": "12.50"}], "confirm": true}`
	location := erp.PostJSON("/admin/v1/batches", reprice).
		Want(http.StatusAccepted, `"state":"applying"`, `"progress":0`, `"visible_by":null`).Header.Get("Location")
	erp.Get("/admin/v1/products/1").Want(http.StatusOK, `"version":1`)

	unlock()
	testserver.Eventually(t, "the batch to have its promise", func() bool {
		return !apptest.Decode[answeredBatch](erp.Get(location).Want(http.StatusOK)).VisibleBy.IsZero()
	})
	erp.Get("/admin/v1/prices?ids=1,2").Want(http.StatusOK, `"MUG-0001","price":"12.50"`, `"TEA-0002","price":"12.50"`)
}

func TestCheckoutPricesFollowSales(t *testing.T) {
	t.Parallel()
	shop := apptest.Embedded(t).Start("--time-zone", "Asia/Shanghai")
	erp := shop.Machine(access.Editor)
	erp.PostJSON("/admin/v1/products", `{"sku": "A,1", "name": "Mug", "price": "10", "currency": "CNY"}`).Want(http.StatusCreated)

	year := time.Now().Year() + 1
	running := postForBatch(erp, "/admin/v1/batches", fmt.Sprintf(`{"items": [{"id": 1, "price": "8"}], "ends_at": "%d-07-01 00:00"}`, year))
	checkout := shop.Machine(access.Viewer)
	checkout.Get("/admin/v1/prices?sku=a,1").
		Want(http.StatusOK, `"price":"8.00","regular_price":"10.00"`, fmt.Sprintf(`"sale_ends_at":"%d-06-30T16:00:00.000000Z"`, year))

	later := fmt.Sprintf(`{"items": [{"id": 1, "price": "7"}], "starts_at": "%d-06-30T15:59:59Z"}`, year)
	erp.PostJSON("/admin/v1/batches", later).Want(http.StatusConflict, "sale_overlap")
	postForBatch(erp, fmt.Sprintf("/admin/v1/sales/%d/end", running.ID), "")
	postForBatch(erp, "/admin/v1/batches", later)
	checkout.Get("/admin/v1/prices?ids=1").Want(http.StatusOK, `"price":"10.00","regular_price":"10.00","currency":"CNY","version":4}`)
}

func TestTheAdminAPINamesFieldAndCause(t *testing.T) {
	t.Parallel()
	erp := apptest.Embedded(t).Seed(2).Start().Machine(access.Editor)
	second := func(item string) string { return `{"items": [{"id": 1, "weight": 99}, ` + item + `]}` }
	for _, tt := range []struct {
		path, body  string
		status      int
		code, field string
	}{
		{"/batches", second(`{"id": 2, "price": "abc"}`), 422, "not_a_number", "price"},
		{"/batches", second(`{"id": 2, "price": "-1"}`), 422, "negative", "price"},
		{"/batches", second(`{"id": 2, "price": "1.999"}`), 422, "too_many_decimals", "price"},
		{"/batches", second(`{"id": 2, "price": 12.5}`), 422, "wrong_type", "price"},
		{"/batches", second(`{"id": 2, "price": null}`), 422, "wrong_type", "price"},
		{"/batches", second(`{"id": 2, "price": "0"}`), 422, "confirmation_required", "price"},
		{"/batches", second(`{"id": 2, "prize": "1"}`), 422, "unknown_field", "prize"},
		{"/batches", second(`{"id": 2, "weight": 1.5}`), 422, "out_of_range", "weight"},
		{"/batches", second(`{"id": 3, "price": "1"}`), 422, "product_not_found", "id"},
		{"/batches", second(`{"id": 2, "weight": 1, "version": 9}`), 409, "stale_version", "version"},
		{"/batches", second(`7`), 422, "wrong_type", "items"},
		{"/batches?dryrun=true", second(`{"id": 2}`), 422, "unknown_field", "dryrun"},
		{"/batches?dry_run=maybe", second(`{"id": 2}`), 422, "wrong_type", "dry_run"},
		{"/batches?starts_at=soon", second(`{"id": 2}`), 422, "not_a_time", "starts_at"},
		{"/batches", `{"items": [], "dryrun": true}`, 422, "unknown_field", "dryrun"},
		{"/batches", `{"items": [], "confirm": "yes"}`, 422, "wrong_type", "confirm"},
		{"/batches", `{"items": []}`, 422, "no_items", "items"},
		{"/batches", ``, 422, "wrong_type", "items"},
		{"/batches", `{"items": [`, 400, "json_invalid", ""},
		{"/batches", second(`{"id": 2}`) + `{}`, 400, "json_invalid", ""},
		{"/batches", second("{\"id\": 2, \"name\": \"\xbb\xf5\"}"), 400, "not_utf8", ""},
		{"/batches", `{"items": [{}` + strings.Repeat(",{}", 20_000) + `]}`, 413, "too_many_rows", ""},
		{"/batches/99/undo", ``, 404, "batch_not_found", ""},
		{"/products", `{"sku": "N", "name": "New", "price": "1"}`, 422, "required", "currency"},
		{"/products", `{"sku": "mug-0001", "name": "New", "price": "1", "currency": "CNY"}`, 409, "sku_taken", "sku"},
		{"/products", `[]`, 400, "json_invalid", ""},
	} {
		response := erp.PostJSON("/admin/v1"+tt.path, tt.body)
		got := apptest.Decode[struct{ Code, Field string }](response)
		if response.Status != tt.status || got.Code != tt.code || got.Field != tt.field || response.Header.Get("Content-Type") != "application/problem+json" {
			t.Errorf("%s %.80s: %d %s", tt.path, tt.body, response.Status, response.Body)
		}
	}
	for _, query := range []string{"", "ids=1&skus=a", "ids=0", "ids=" + strings.Repeat("1,", 501)} {
		erp.Get("/admin/v1/prices?" + query).Want(http.StatusBadRequest)
	}
	erp.Get("/admin/v1/products/1").Want(http.StatusOK, `"version":1`)
}

func TestTheAPIMergesEditsAndWarnsOfDoubtfulSales(t *testing.T) {
	t.Parallel()
	erp := apptest.Embedded(t).Start().Machine(access.Editor)
	erp.PostJSON("/admin/v1/products", `{"id": 1, "sku": "ЧАЙ-1", "name": "Tea", "price": "10", "currency": "BGN"}`).Want(http.StatusCreated)
	cut := postForBatch(erp, "/admin/v1/batches", `{"items": [{"sku": "чай-1", "price": "9"}]}`)

	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "version": 1, "weight": 5}]}`).Want(http.StatusConflict, `"code":"stale_version","field":"version"`)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "base_version": 1, "price": "11"}]}`).Want(http.StatusConflict, `"field":"price"`, "changed this to “9.00”")
	postForBatch(erp, "/admin/v1/batches", `{"items": [{"id": 1, "base_version": 1, "price": "10", "weight": 5}]}`)
	erp.Get("/admin/v1/prices?skus=Чай-1,чай-1").Want(http.StatusOK, `"price":"9.00"`, `"version":3}],"missing":[]`)

	postForBatch(erp, cut.path()+"/undo", "")
	erp.Get(cut.path()).Want(http.StatusOK, `"standing":"undone"`)

	sale := fmt.Sprintf(`{"items": [{"id": 1, "price": "12"}], "ends_at": %q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	erp.PostJSON("/admin/v1/batches", sale).Want(http.StatusCreated, `"warnings":[`, "above the regular price")
	strict := apptest.Embedded(t).Start("--strict-guards").Machine(access.Editor)
	strict.PostJSON("/admin/v1/products", `{"id": 1, "sku": "A", "name": "Tea", "price": "10", "currency": "CNY"}`).Want(http.StatusCreated)
	strict.PostJSON("/admin/v1/batches", sale).Want(http.StatusUnprocessableEntity, "confirmation_required")
}
