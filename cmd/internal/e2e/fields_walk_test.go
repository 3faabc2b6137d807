package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
)

func TestAShopDeclaresAFieldAndWorksByIt(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		w := bench{Instance: apptest.Embedded(t).Start("--demo"), t: t}
		b := w.Browse(access.Admin, lang)
		inspect := func(name string) {
			b.Inspect(name)
			b.Phone()
			b.Screenshot(name + "-phone")
			b.Wait("document.documentElement.scrollWidth <= innerWidth")
			b.Desktop()
		}
		want := func(id int64, key, text string) {
			t.Helper()
			if attributes, _ := catalog.ReadAttributes(w.stored(id).Attributes); attributes.Get(key).Text() != text {
				t.Errorf("product %d has %s, want the %s %q", id, attributes, key, text)
			}
		}

		// The samples have one series more.
		b.Visit("/fields")
		b.Type("[name=key]", "series")
		b.Type("[name=label]", "Series")
		b.Choose("[name=type]", "choice")
		b.Type("[name=choices]", "Harbour\nMeadow\nEveryday\nStudio\nOrchard\nLantern\nRiverside")
		b.Screenshot("fields-new")
		b.Follow("#declaration button.primary")
		inspect("fields")
		b.Follow("[data-misfits]")
		b.See("td.declared", "Summit")
		b.Screenshot("fields-misfits")

		b.Visit("/products")
		b.Choose(`.filters [name="attributes.brand"]`, "Birchway")
		b.Choose(`.filters [name="attributes.category"]`, "Kitchen")
		b.Click("#column-choice summary")
		b.Click("[name=columns][value=brand]")
		b.See("td.declared", "Birchway")
		b.Click("#save-view")
		b.Type("#view-name", "Birchway kitchen")
		b.Screenshot("fields-save-view")
		b.Follow("#view-form button")
		b.See("#views [aria-current]", "Birchway kitchen")
		b.See("#results", b.Sprintf("%d products", 43))
		inspect("fields-list")

		b.Follow(`[href="/products/paste"]`)
		b.Type("[name=skus]", "MUG-0001\ntea-0002\nNOPE-1")
		b.Follow("#paste button")
		b.See("#unmatched", "NOPE-1")
		b.See("#rule", b.Sprintf("%s selected", "2"))
		b.Click("[name=more]")
		b.Type(`#rule [name="attributes.brand"]`, "Acme")
		inspect("fields-rule")
		b.Follow("#rule-preview")
		b.See("#rows .diff", "Brand Birchway → Acme")
		b.Screenshot("fields-preview")
		b.Apply("#apply button.primary")
		want(2, "brand", "Acme")
		want(3, "brand", "Kilnworth")

		form := b.NewTab()
		form.Visit("/products/1")
		b.Visit("/products/grid?attributes.brand=Acme")
		b.Press(kb.End + kb.ArrowLeft + "Garden" + kb.Enter)
		b.Follow("[data-preview]")
		b.See("#grid .field-error", b.Sprintf("“%s” is not one of the choices for %s: %s.", "Garden", "Category", "Accessories, Bed and bath, Kitchen, Living room"))
		b.Screenshot("fields-grid")
		b.Press("accessories" + kb.Enter)
		b.Follow("[data-preview]")
		b.Apply("#apply button.primary")

		// The form has not seen the grid's edit, which is to another key.
		b = form
		b.Type(`[name="attributes.brand"]`, "Bolt")
		b.Follow("#product button.primary")
		inspect("fields-form")
		want(1, "brand", "Bolt")
		want(1, "category", "Accessories")
	})
}
