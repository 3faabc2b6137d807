package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestALimitedTokenChangesNoPriceByAnyRoute(t *testing.T) {
	t.Parallel()
	shop := apptest.Production(t).Seed(3).Start()
	pricing := shop.Machine(access.Editor)
	edit := postForBatch(pricing, "/admin/v1/batches?confirm", `{"items": [{"id": 1, "price": "10"}]}`)
	postForBatch(pricing, "/admin/v1/batches?confirm&ends_at="+inAYear(), `{"items": [{"id": 2, "price": "1"}]}`)
	before := pricing.Get("/admin/v1/prices?ids=1,2,3,4").Body

	secret, err := shop.Access().CreateLimitedToken(t.Context(), "test", "erp", access.Editor, "sku, name, currency, status")
	testserver.Must(t, err)
	erp := pricing.With("Authorization", "Bearer "+secret)
	for path, body := range map[string]string{
		"/batches?confirm":              `{"items": [{"id": 1, "price": "11"}]}`,
		"/batches?confirm=true":         `{"items": [{"id": 1, "price": "10", "floor_price": "0", "currency": "USD"}]}`,
		"/batches?upsert":               `{"items": [{"sku": "N", "name": "New", "price": "5", "currency": "CNY"}]}`,
		"/batches?ends_at=" + inAYear(): `{"items": [{"id": 1, "price": "9"}]}`,
		"/products":                     `{"sku": "N", "name": "New", "price": "5", "currency": "CNY"}`,
		"/imports?confirm":              "id,price\n1,11\n",
		"/batches/1/undo":               ``,
		"/sales/2/end":                  ``,
	} {
		erp.Do(http.MethodPost, "/admin/v1"+path, strings.NewReader(body)).Want(http.StatusForbidden, `"code":"field_forbidden","field":"price"`)
	}
	erp.Get("/admin/v1/prices?ids=1,2,3,4").Want(http.StatusOK, before)
	erp.Get(edit.path()).Want(http.StatusOK)

	renamed := postForBatch(erp, "/admin/v1/batches", `{"items": [{"id": 1, "name": "Jug", "price": "10.00"}]}`)
	if undo := postForBatch(erp, renamed.path()+"/undo", ""); renamed.Total != 1 || undo.Total != 1 {
		t.Errorf("renamed %d products, and restored %d", renamed.Total, undo.Total)
	}

	// This column is all that the first release reads.
	var stored access.Role
	testserver.Must(t, shop.DB().Raw("SELECT role FROM shelflife_tokens WHERE name = 'erp'").Scan(&stored).Error)
	if stored != access.Viewer {
		t.Errorf("the first release would take the token for an %s's", stored)
	}
	admin := shop.Staff(access.Admin)
	admin.Get("/tokens").Want(http.StatusOK, "May change only: SKU · Name · Currency · Status")
	admin.PostForm("/tokens", url.Values{"name": {"root"}, "role": {"admin"}, "only_name": {"on"}}).
		Want(http.StatusUnprocessableEntity, "Only an editor's token can be limited", "<details open>")
}
