package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

func TestAnOperatorChangesPricesAndWatchesThemGoLive(t *testing.T) {
	t.Parallel()
	flags := []string{"--ttl=4s", "--ttl-jitter=1s", "--local-lag=200ms"}
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		walkRepricing(t, lang, true, apptest.Embedded(t).Seed(500).Start(flags...))
	})
	t.Run("two instances", func(t *testing.T) {
		t.Parallel()
		site := apptest.Production(t).Seed(500)
		walkRepricing(t, i18n.English, false, site.Start(flags...), site.Start(flags...))
	})
}

// walkRepricing raises the 25 mugs among 500 samples by one yuan, 20 to a page.
func walkRepricing(t *testing.T, lang i18n.Lang, inspecting bool, instances ...*apptest.Instance) {
	b := instances[0].Browse(access.Editor, lang)
	inspect := func(name string) {
		if inspecting {
			b.Inspect(name)
		}
	}
	b.Visit("/products?size=20")
	b.Type("[name=q]", "mug")
	b.See(".list-tools", b.Sprintf("%d products", 25))
	b.See("#ttl-1", b.Sprintf("Not cached"))
	b.Click("[data-tick-page]")
	b.See("#rule", b.Sprintf("%s selected", "20"))
	b.Type("[name=value]", "a")
	scrolled := apptest.Eval[float64](b, "scrollTo(0, 0), scrollY")
	b.Press("bc")
	if now := apptest.Eval[float64](b, "scrollY"); now != scrolled {
		t.Errorf("typing in the rule scrolled the list from %v to %v", scrolled, now)
	}
	b.Click("[data-select-all]")
	b.Follow("[rel=next]")
	b.See("#rule", b.Sprintf("%s selected", "25"))

	b.Choose("[name=op]", "raise")
	b.Type("[name=value]", "abc")
	b.Press(kb.Enter)
	b.See("#rule-problems", b.Sprintf("“%s” is not a plain number such as 19.99.", "abc"))
	inspect("products-rule")
	b.Type("[name=value]", "100")
	b.Follow("#rule-preview")
	b.See(".notice", b.Sprintf("I have checked them, and they are meant"))
	inspect("preview-guards")
	b.Follow("[data-edit-again]")
	b.See("#rule", b.Sprintf("%s selected", "25"))
	b.Type("[name=value]", "1")
	b.Follow("#rule-preview")

	raised := func(id int64) string { return catalog.Currency("CNY").Format(catalog.Sample(id).Price + 100) }
	b.See("#rows tbody tr:first-child", catalog.Sample(1).PriceText())
	b.See("#rows tbody tr:first-child", raised(1))
	b.See("[data-apply]", b.Sprintf("Apply %d changes", 25))
	eachMug := func(visit func(instance *apptest.Instance, id int64)) {
		for _, instance := range instances {
			for id := int64(1); id <= 500; id += 20 {
				visit(instance, id)
			}
		}
	}
	eachMug(func(instance *apptest.Instance, id int64) {
		if got := instance.Price(id); got != catalog.Sample(id).PriceText() {
			t.Errorf("a preview changed product %d to %s", id, got)
		}
	})
	b.Apply("[data-apply]")
	b.Wait(`document.querySelector(".visibility .chart canvas") && document.querySelectorAll(".visibility tbody tr a").length > 0`)

	promised := apptest.Decode[struct {
		VisibleBy time.Time `json:"visible_by"`
	}](instances[len(instances)-1].Machine(access.Viewer).Get("/admin/v1" + b.Path()).Want(http.StatusOK))
	time.Sleep(promised.VisibleBy.Sub(instances[0].DB().Now())) // the time itself is what is tested
	eachMug(func(instance *apptest.Instance, id int64) {
		if got := instance.Price(id); got != raised(id) {
			t.Errorf("after the stated time product %d costs %s, want %s", id, got, raised(id))
		}
	})
	b.See(".visibility", b.Sprintf("%d of %d visible,", 25, 25))
	b.See("#state", b.Sprintf("Visible"))
	inspect("batch")

	b.Phone()
	b.Visit("/products?q=enamel+mug")
	b.Click("[data-tick]")
	b.See("#rule", b.Sprintf("%s selected", "1"))
	inspect("products-phone")
}
