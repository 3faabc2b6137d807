package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

func awaitLink(t *testing.T, instance *apptest.Instance, what string, condition func(link.Status) bool) {
	t.Helper()
	testserver.Eventually(t, what, func() bool {
		status, err := instance.Link().Status(t.Context())
		testserver.Must(t, err)
		return condition(status)
	})
}

func hasCompared(status link.Status) bool { return status.ComparedAt != nil }

func TestAShopKeepsItsTable(t *testing.T) {
	t.Parallel()
	table, site := apptest.NewShopTable(t, testserver.MariaDBURL(t), 3), apptest.Production(t)
	quickly(site)
	// All is done through an instance that has no link file.
	linked, plain := site.Start("--link", table.LinkFile), site.Start()
	awaitLink(t, plain, "the first comparison", hasCompared)
	erp := plain.Machine(access.Editor)
	erp.Get("/admin/v1/products/1").Want(http.StatusOK, `"price":"10.00"`, `"brand":"Acme"`)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "name": "Mine"}]}`).Want(http.StatusUnprocessableEntity, "field_linked")

	starts := plain.DB().Now().Add(time.Second)
	erp.PostJSON("/admin/v1/batches", fmt.Sprintf(`{"items": [{"id": 1, "price": "8.00"}], "starts_at": %q, "ends_at": %q}`,
		starts.Format(time.RFC3339Nano), starts.Add(3*time.Second).Format(time.RFC3339Nano))).Want(http.StatusCreated)
	table.AwaitPrice(1, 800)
	table.AwaitPrice(1, 1000)
	erp.Get("/admin/v1/products/1").Want(http.StatusOK, `"price":"10.00"`)

	table.Proxy.Cut()
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 2, "price": "11.00"}]}`).Want(http.StatusCreated)
	table.Exec("UPDATE goods SET title = 'Teapot', price_fen = 1200 WHERE id = 3")
	hasScope := func(scope string) func(incident.Summary) bool {
		return func(i incident.Summary) bool { return i.Scope == scope }
	}
	awaitIncident(t, erp, "kind=unavailable", hasScope(incident.ScopeLink))
	awaitMetrics := func(lines ...string) {
		t.Helper()
		for _, line := range lines {
			testserver.Eventually(t, line, func() bool { return strings.Contains(erp.Get("/metrics").Body, "\nshelflife_link_"+line+"\n") })
		}
	}
	awaitMetrics("failing 1", "backlog_products 1")

	table.Proxy.Mend(t)
	table.AwaitPrice(2, 1100)
	awaitIncident(t, erp, "kind=unavailable", hasScope(incident.ScopeLinkWaiting))
	awaitMetrics("failing 0", "backlog_products 0", `unsettled_rows{kind="outside"} 1`)
	testserver.Eventually(t, "the wait to count as a warning", func() bool {
		return strings.Contains(erp.Get("/metrics").Body, `shelflife_incidents_open{kind="unavailable",severity="warning"} 1`)
	})
	erp.Get("/admin/v1/products/3").Want(http.StatusOK, `"price":"10.00"`, "Teapot")

	editor := plain.Staff(access.Editor)
	editor.PostForm("/link/keep", url.Values{"product": {"3"}, "seen_at": {starts.Format(time.RFC3339Nano)}}).Want(http.StatusConflict, "since the page was shown")
	if err := plain.Link().Remove(t.Context(), "test"); err == nil {
		t.Error("the link was removed while an instance ran it")
	}
	linked.Stop()
	testserver.Must(t, plain.Link().Remove(t.Context(), "test"))
	editor.Get("/link").Want(http.StatusOK, "No table is linked")
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "name": "Mine"}]}`).Want(http.StatusCreated)
}

func TestLinkWalk(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		table := apptest.NewShopTable(t, testserver.MariaDBURL(t), 6)
		instance := apptest.Embedded(t).Start("--link", table.LinkFile)
		awaitLink(t, instance, "the first comparison", hasCompared)
		table.Exec("UPDATE goods SET price_fen = 1150 WHERE id IN (2, 3)")
		table.Exec("INSERT INTO goods (id, sku, title, price_fen) VALUES (7, 'G-7', 'No price', NULL), (8, 'G-8', 'Free', 0)")
		awaitLink(t, instance, "the notes", func(s link.Status) bool { return s.Notes[link.Outside] == 2 && len(s.Drafts) == 1 })
		staff := instance.Staff(access.Viewer)
		testserver.Eventually(t, "the menu to have the link", func() bool { return strings.Contains(staff.Get("/products/1").Body, "data-owned") })

		b := instance.Browse(access.Editor, lang)
		b.Visit("/")
		b.See("#to-do", "system:link")
		b.Visit("/products/1")
		b.Wait(`document.querySelector("[name=name]").readOnly && !document.querySelector("[name=price]").readOnly`)
		b.Inspect("link-product")
		b.Visit("/products/grid")
		b.Click(`tr[data-id="1"] td[aria-readonly]`)
		b.Press("x")
		b.Wait(`document.querySelector(".grid-input").readOnly && !document.querySelector("td[data-typed]")`)
		b.Inspect("link-grid")

		b.Follow(`nav a[href="/link"]`)
		b.See("#link-notes", "11.50")
		b.Inspect("link")
		b.Follow(`tr:has(a[href="/products/2"]) button[formaction="/link/keep"]`)
		table.AwaitPrice(2, 1000)
		b.Follow(`form[action="/link/pause"] button`)
		b.Follow(`tr:has(a[href="/products/3"]) button:not([formaction])`)
		b.Apply(`form[action$="/apply"] button.primary`)
		b.See("#written-back", "0")
		testserver.Must(t, instance.Link().Resume(t.Context(), "test"))
		b.Wait(`document.querySelector("#written-back .tone-good")`)
		b.Inspect("link-batch")
		instance.Machine(access.Viewer).Get("/admin/v1/products/3").Want(http.StatusOK, `"price":"11.50"`)

		b.Phone()
		b.Inspect("link-batch-phone")
		b.Visit("/products/1")
		b.Inspect("link-product-phone")
		table.Exec("UPDATE goods SET price_fen = 990 WHERE id = 4")
		awaitLink(t, instance, "an outside write", func(s link.Status) bool { return s.Notes[link.Outside] == 1 })
		b.Visit("/link")
		b.Inspect("link-phone")
		b.Visit("/link?tab=refused")
		b.See("#link-notes", "NULL")
		b.Inspect("link-refused")
	})
}
