package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAnOperatorPlansCorrectsAndEndsSales(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		w := newBench(t, 8)
		b := w.Browse(access.Editor, lang)
		inDays := func(days int) string {
			return time.Now().In(w.Settings().Current().Location()).AddDate(0, 0, days).Format("2006-01-02") + "T00:00"
		}
		customersGet := func(id int64, want string) {
			t.Helper()
			testserver.Eventually(t, "the price "+want, func() bool { return w.Price(id) == want })
		}

		b.Visit("/sales")
		b.Follow(".page-head .primary")
		b.Click(`[data-tick="1"]`)
		b.Click(`[data-tick="2"]`)
		b.Type("[name=value]", "20")
		b.Click("[name=more]")
		b.Type("[name=ending]", ".99")
		b.Choose("[name=starts_at]", inDays(3))
		b.Choose("[name=ends_at]", inDays(6))
		b.Type("[name=note]", "New Year")
		b.Screenshot("sale-plan")
		b.Follow("#rule-preview")
		b.Apply("[data-apply]")
		b.See(".visibility", b.Sprintf("%d of %d ready to switch", 2, 2))
		b.Inspect("sale")
		if product := w.stored(1); product.Offers[0].Price%100 != 99 || w.Price(1) != product.PriceText() {
			t.Errorf("before its start the sale has %+v, and customers get %s", product.Offers, w.Price(1))
		}

		running := w.apply(w.post("/products/rule", "ids=3,4&op=lower&value=5&note=Clearance&timed=on&ends_at="+inDays(2)), "")
		w.editor.Get(w.post("/products/rule", "ids=4&op=raise&value=1")).Want(http.StatusOK, "see this edit when the sale ends")
		b.Visit("/sales")
		b.Wait(`document.querySelectorAll(".timeline rect").length === 2`)
		b.Inspect("sales")
		b.Phone()
		b.Wait(tableFits)
		b.Screenshot("sales-phone")
		b.Desktop()

		b.Follow(`[href="` + running + `"]`)
		b.Follow(`tbody a[href$="TWL-0003"]`)
		b.Type("[name=price]", "39.90")
		b.Follow("#sale-row .primary")
		b.Click("[name=publish_now]")
		b.Apply("[data-apply]")
		customersGet(3, "39.90")

		b.Phone()
		b.Follow(`[action$="LMP-0004"] [name=remove]`)
		b.See("#rows", b.Sprintf("Leaves the sale."))
		b.Inspect("preview-phone")
		b.Apply("[data-apply]")
		customersGet(4, catalog.Sample(4).PriceText())
		b.Screenshot("sale-phone")

		b.Follow("#end-sale")
		b.Apply("[data-apply]")
		b.See(".page-head", b.Sprintf("Ended early"))
		customersGet(3, catalog.Sample(3).PriceText())
		b.Visit("/sales?show=past")
		b.Wait(tableFits)
		b.Screenshot("sales-past-phone")
	})
}
