package e2e

import (
	"net/http"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

func TestTheOverviewChartsTrafficAndTheAuditLogFindsAnEdit(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := apptest.Embedded(t).Seed(200).Start("--demo")
		erp := instance.Machine(access.Editor)
		erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "price": "12.50"}], "confirm": true, "note": "<b>Winter</b>"}`).Want(http.StatusCreated)
		erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 2, "price": "12.50"}], "confirm": true}`).Want(http.StatusCreated)
		b := instance.Browse(access.Editor, lang)

		b.Visit("/?window=5m") // as the first release had it
		b.See(".overview-list", "<b>Winter</b>")
		b.See(".notice", b.Sprintf("What embedded mode lacks"))
		b.Wait(`(({series, marks}) => series[0].values.some((reads) => reads > 0) && marks.length === 2)(
			JSON.parse(document.querySelector("#chart-reads:has(canvas)").dataset.chart))`)
		b.Inspect("overview")
		b.Phone()
		b.Visit("/audit")
		b.Type("[name=q]", apptest.Decode[struct{ SKU string }](instance.Customer.Get("/api/v1/products/2")).SKU)
		b.Follow("[role=search] button")
		b.Wait(`[...document.querySelectorAll("tbody a")].map((link) => link.pathname).join() === "/batches/2"`)
		b.Inspect("audit-phone")
	})
}
