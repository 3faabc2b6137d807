package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func pasteText(b *apptest.Browser, text string) {
	apptest.Eval[bool](b, fmt.Sprintf(`{
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %q);
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))
	}`, text))
}

func TestAnOperatorEditsInTheGridAndUndoesIt(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		w := newBench(t, 12)
		b := w.Browse(access.Editor, lang)

		b.Visit("/products/grid")
		b.Press("25.5" + kb.Enter + "abc" + kb.Enter)
		pasteText(b, "¥1,299.00\t\r\n\t20\r\n")
		pasteText(b, "SKU\tCost\t"+b.Sprintf("Price")+"\tfloor_price\nntb-0006\t9\t21.00\nBAG-0005\t9\t60\nNONE-1\t9\t5\n")
		b.See("[data-left-over]", "1 (Cost)")
		b.See("#faulty-lines", "1 (NONE-1)")
		b.Click(gridCell(1, tagColumn))
		b.Press("spring" + kb.Enter + kb.ArrowUp)
		b.Press(kb.ArrowDown+kb.ArrowDown, chromedp.ModifierShift)
		b.Press("d", chromedp.ModifierCtrl)
		b.Click(gridCell(7, flashSaleColumn))
		b.Press(kb.Enter)
		b.See(gridCell(7, flashSaleColumn)+"[data-typed]", b.Sprintf("On"))
		b.Press("z", chromedp.ModifierCtrl)
		b.See("[data-edited]", b.Sprintf("Cells edited: %s", "10"))

		w.editor.PostForm("/products/5", w.form(5, "weight", "55")).Want(http.StatusSeeOther)
		b.Follow("[data-preview]")
		b.See(gridCell(2, priceColumn), b.Sprintf("“%s” is not a price.", "abc"))
		b.Inspect("grid")
		b.Phone()
		b.Screenshot("grid-phone")
		b.Desktop()
		b.Click(`[data-command="dropLines"]`)
		b.Press("120")
		b.Leave(func() { b.Press(kb.Enter, chromedp.ModifierCtrl) })
		b.Follow("[data-edit-again]")
		b.See(gridCell(2, priceColumn), "120")
		b.Follow("[data-preview]")
		b.Click("[name=confirm]")
		b.Click("#tab-changes")
		b.See("#rows", "spring")
		b.Screenshot("preview-grid")
		b.Apply("[data-apply]")
		for id, want := range map[int64]string{1: "25.50", 2: "120.00", 3: "1299.00", 4: catalog.Sample(4).PriceText(), 5: "60.00", 6: "21.00"} {
			w.wantStored(id, catalog.FieldPrice, want)
		}
		w.wantStored(3, catalog.FieldFloorPrice, "0.00")
		w.wantStored(3, catalog.FieldCampaignTag, "spring")
		w.wantStored(4, catalog.FieldFloorPrice, "20.00")
		w.wantStored(5, catalog.FieldWeight, "55")
		w.wantStored(5, catalog.FieldFloorPrice, catalog.Sample(5).Text(catalog.FieldFloorPrice))

		// The mistake is now cached for minutes, and one product is edited again.
		if got := w.Price(3); got != "1299.00" {
			t.Fatalf("customers get %s", got)
		}
		w.editor.PostForm("/products/6", w.form(6, "price", "22")).Want(http.StatusSeeOther)
		b.Click("#undo")
		b.Screenshot("undo-question")
		b.Apply("#undo-form .primary")
		b.See(".notice", b.Sprintf("%d products had been edited since, and were left as they are.", 1))
		b.See(".visibility", "TWL-0003")
		testserver.Eventually(t, "the restored price", func() bool { return w.Price(3) == catalog.Sample(3).PriceText() })
		b.Inspect("undo")
		if got := w.stored(3).Values; got != catalog.Sample(3) {
			t.Errorf("the undo left %+v", got)
		}
		w.wantStored(6, catalog.FieldPrice, "22.00")
		b.Visit("/batches")
		b.See("#batches", b.Sprintf("Partly undone"))
		b.See("#batches", " · "+b.Sprintf("Undo"))
		b.Inspect("batches")
		b.Phone()
		b.Screenshot("batches-phone")
	})
}

func TestTwoTabsSaveOneProduct(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		w := newBench(t, 1)
		b := w.Browse(access.Editor, lang)
		b.Visit("/products/new")
		b.Type("[name=name]", "Oolong tea, 250 g")
		b.Type("[name=sku]", "TEA-OOLONG")
		b.Type("[name=price]", "68")
		b.Follow("#product .primary")
		b.See(".notice", b.Sprintf("The product has been created."))

		b.Type("[name=price]", "72.50")
		w.editor.PostForm("/products/2", w.form(2, "price", "65", "campaign_tag", "harvest")).Want(http.StatusSeeOther)
		b.Follow("#product .primary")
		b.See(".notice", "65.00")
		b.Inspect("product-conflict")
		if price, tag := b.Text("[name=price]"), b.Text("[name=campaign_tag]"); price != "72.50" || tag != "harvest" {
			t.Errorf("the form holds %q and %q, want the typed price and the other tab's tag", price, tag)
		}
		w.wantStored(2, catalog.FieldPrice, "65.00")
		b.Follow("#product .primary")
		w.wantStored(2, catalog.FieldPrice, "72.50")
		w.wantStored(2, catalog.FieldCampaignTag, "harvest")

		b.Follow(`.tabs [href$="/history"]`)
		b.See("tbody tr", "+11.5%")
		b.Wait(`document.querySelector("#prices canvas")`)
		b.Inspect("history")
	})
}
