package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/web/openapi"
)

func TestAnAPIBatchWaitsIsAnnouncedAndIsDecidedInTheConsole(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Seed(2).Start("--approval", "all")
	admin, chat := instance.Staff(access.Admin), notifytest.StartHTTP(t, notify.Slack)
	channel := channelForm(chat.Target)
	channel.Set("batch.awaiting_approval", "on")
	admin.PostForm("/channels", channel).Want(http.StatusSeeOther)
	secret, err := instance.Access().CreateToken(t.Context(), "editor", "erp", access.Editor)
	testserver.Must(t, err)
	erp := apptest.NewClient(t, instance.ConsoleListenerURL()).With("Authorization", "Bearer "+secret)
	api := loadContract(t, erp.Get(openapi.AdminPath), erp.With("Idempotency-Key", "monday"))

	const change = `{"items": [{"id": 1, "price": "12.50"}], "confirm": true, "publish_now": true, "note": "<!channel> Winter"}`
	before := instance.Price(1)
	api.call(http.StatusOK, "POST /admin/v1/batches?dry_run=true", 0, change).Want(http.StatusOK, `"needs_approval":true`)
	for range 2 {
		api.call(http.StatusAccepted, "POST /admin/v1/batches", 0, change).Want(http.StatusAccepted, `"id":2,"state":"awaiting_approval"`)
	}
	erp.Get("/admin/v1/batches?state=awaiting_approval").Want(http.StatusOK, `"requested_by":"token:erp"`)
	erp.Get("/admin/v1/batches/2?wait=1s").Want(http.StatusOK, `"awaiting_approval"`)
	erp.PostJSON("/admin/v1/batches/2/publish", "{}").Want(http.StatusConflict)
	if text := chat.Await(t, 1)[0].Text; !strings.Contains(text, "/batches/2") || !strings.Contains(text, "token:erp") || strings.Contains(text, "<!channel>") {
		t.Errorf("the chat was told %q", text)
	}

	shown := url.Values{"attempt": {"1"}, "publish_now": {"on"}}
	instance.Staff(access.Viewer).PostForm("/batches/2/approve", shown).Want(http.StatusForbidden)
	instance.Staff(access.Editor)
	testserver.Must(t, instance.Access().RemoveUser(t.Context(), "admin", "editor"))
	instance.Staff(access.Editor).PostForm("/batches/2/approve", shown).Want(http.StatusForbidden, "made its token")
	if now := instance.Price(1); now != before {
		t.Fatalf("the price went from %s to %s with no approval", before, now)
	}
	admin.PostForm("/batches/2/approve", shown).Want(http.StatusSeeOther)
	api.call(http.StatusOK, "GET /admin/v1/batches/{id}?wait=30s", 2, "").Want(http.StatusOK, `"state":"visible"`, `"decided_by":"admin"`)
	api.call(http.StatusCreated, "POST /admin/v1/batches", 0, change)
	if now := instance.Price(1); now != "12.50" {
		t.Errorf("the approved price is %s", now)
	}

	const product = `{"sku": "NEW", "name": "New", "price": "5", "currency": "CNY"}`
	api.client = erp.With("Idempotency-Key", "tuesday")
	api.call(http.StatusAccepted, "POST /admin/v1/products", 0, product)
	admin.PostForm("/batches/3/reject", url.Values{"attempt": {"1"}, "reason": {strings.Repeat("long ", 60)}}).Want(http.StatusUnprocessableEntity, "long long")
	admin.PostForm("/batches/3/reject", url.Values{"attempt": {"1"}, "reason": {"Not ours"}}).Want(http.StatusSeeOther)
	api.call(http.StatusOK, "GET /admin/v1/batches/{id}?wait=60s", 3, "").Want(http.StatusOK, `"state":"rejected"`, `"reason":"Not ours"`)
	api.call(http.StatusConflict, "POST /admin/v1/products", 0, product).Want(http.StatusConflict, "batch_rejected", "Not ours")

	admin.PostForm("/products/new", url.Values{"sku": {"FORM"}, "name": {"Form"}, "price": {"5"}, "currency": {"CNY"}}).Want(http.StatusSeeOther)
	admin.Get("/batches/4").Want(http.StatusOK, "Awaiting approval", "Withdraw the request")
	admin.PostForm("/batches/4/withdraw", nil).Want(http.StatusSeeOther)
	erp.Get("/admin/v1/batches/4").Want(http.StatusOK, `"state":"discarded"`)
}
