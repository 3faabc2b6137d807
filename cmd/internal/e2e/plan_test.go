package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/web/openapi"
)

func planOf(id int64, price, at string) string {
	return fmt.Sprintf(`{"items": [{"id": %d, "price": %q}], "effective_at": %q, "confirm": true, "note": "New list"}`, id, price, at)
}

type withID struct{ ID int64 }

func tryPlans(erp *contract) {
	plan := apptest.Decode[withID](erp.call(http.StatusCreated, "POST /admin/v1/batches", 0, planOf(2, "77", inAYear())))
	erp.call(http.StatusOK, "POST /admin/v1/batches?dry_run=true", 0, `{"items": [{"id": 2, "price": "76"}]}`).Want(http.StatusOK, `"followed":1`, `"followed_at"`)
	erp.call(http.StatusOK, "GET /admin/v1/plans?only=open", 0, "").Want(http.StatusOK, `"phase":"upcoming"`)
	erp.call(http.StatusCreated, "POST /admin/v1/plans/{id}/cancel", plan.ID, "{}")
	erp.call(http.StatusOK, "GET /admin/v1/plans/{id}", plan.ID, "").Want(http.StatusOK, `"phase":"cancelled"`)
}

// storePlan cancels its plan, so that no stored price depends on the year.
func storePlan(instance *apptest.Instance, said *testimony) {
	machine := said.machine(instance)
	plan := apptest.Decode[withID](machine.PostJSON("/admin/v1/batches", planOf(2, "95", inAYear())).Want(http.StatusCreated))
	machine.PostJSON(fmt.Sprint("/admin/v1/plans/", plan.ID, "/cancel"), "").Want(http.StatusCreated)
	said.record(instance, fmt.Sprint("/admin/v1/plans/", plan.ID), "/admin/v1/products/2", "/admin/v1/prices?ids=1,2,3,4,5")
}

func TestAPlannedPriceTakesEffectThoughEveryInstanceWasDown(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		before := site.Seed(2).Start()
		erp := before.Machine(access.Editor)
		erp.PostJSON("/admin/v1/batches", planOf(1, "77.77", "2020-01-01 00:00")).Want(http.StatusUnprocessableEntity, "time_passed", "effective_at")
		erp.PostJSON("/admin/v1/batches", planOf(2, "88.88", inAYear())).Want(http.StatusCreated, `"kind":"plan"`)
		soon := time.Now().Add(4 * time.Second)
		erp.PostJSON("/admin/v1/batches", planOf(1, "77.77", soon.Format(time.RFC3339Nano))).Want(http.StatusCreated)
		cacheProducts(t, before, 1, 2)
		cursor := apptest.Decode[struct{ Next string }](erp.Get("/admin/v1/changes?after=now")).Next
		for _, answer := range []*apptest.Response{
			before.Customer.Get("/api/v1/products/2"), erp.Get("/admin/v1/prices?ids=2"), erp.Get("/admin/v1/products"), erp.Get("/admin/v1/changes"),
		} {
			if strings.Contains(answer.Want(http.StatusOK, catalog.Sample(2).PriceText()).Body, "88.88") {
				t.Errorf("%s gives a planned price away", answer.Request.URL)
			}
		}
		before.Stop()
		time.Sleep(time.Until(soon)) // the time itself is what is tested

		after := site.Start()
		if body := after.Customer.Get("/api/v1/products/1").Want(http.StatusOK, `"price":"77.77"`).Body; strings.Contains(body, "regular_price") {
			t.Errorf("customers are told of a sale: %s", body)
		}
		erp = after.Machine(access.Admin)
		erp.Get("/admin/v1/prices?ids=1").Want(http.StatusOK, `"price":"77.77","regular_price":"77.77"`)
		erp.Get("/admin/v1/changes?wait=60s&after="+url.QueryEscape(cursor)).Want(http.StatusOK, `"price":"77.77"`, `"version":3`)
		erp.PostJSON("/admin/v1/plans/2/cancel", "").Want(http.StatusConflict, "time_passed")
		editor := after.Staff(access.Editor)
		editor.Get("/batches/2").Want(http.StatusOK, "The new values took effect at", "/batches/3")
		editor.Get("/batches/3").Want(http.StatusOK, "as planned in batch 2", "Undo")
		editor.Get("/products/1/history").Want(http.StatusOK, "Took effect at")
	})
}

func TestASaleAfterARiseStatesThePriorPrice(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		shop := site.Start("--prior-price-days", "30")
		machine := stockThreeMugs(shop)
		erp, customer := loadContract(t, machine.Get(openapi.AdminPath), machine), loadContract(t, shop.Customer.Get(openapi.CustomersPath), shop.Customer)
		machine.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "price": "14"}]}`).Want(http.StatusCreated)
		sale := `{"items": [{"id": 1, "price": "11.20"}], "ends_at": "` + inAYear() + `"}`
		erp.call(http.StatusOK, "POST /admin/v1/batches?dry_run=true", 0, sale).Want(http.StatusOK, `"prior_price":"10.00"`, `"short_histories":1`)
		erp.call(http.StatusCreated, "POST /admin/v1/batches", 0, sale).Want(http.StatusCreated, "11.20 is not below the prior price, 10.00")

		const told = `"regular_price":"14.00","prior_price":"10.00"`
		erp.call(http.StatusOK, "GET /admin/v1/prices?skus=A", 0, "").Want(http.StatusOK, told)
		testserver.Eventually(t, "customers to get the sale", func() bool {
			return strings.Contains(shop.Customer.Get("/api/v1/products/1").Body, told)
		})
		customer.call(http.StatusOK, "GET /api/v1/products/{id}", 1, "")
	})
}
