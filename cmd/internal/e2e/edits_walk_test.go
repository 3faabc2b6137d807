package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// The grid's columns, as gridCell counts them.
const (
	nameColumn      = 2
	priceColumn     = 3
	floorColumn     = 4
	tagColumn       = 5
	flashSaleColumn = 7
)

func gridCell(id, column int) string {
	return fmt.Sprintf(`[data-id="%d"] > :nth-child(%d)`, id, column)
}

func (w bench) browse() *apptest.Browser { return w.Browse(access.Editor, i18n.English) }

func navigate(b *apptest.Browser, script string) {
	b.Leave(func() { apptest.Eval[bool](b, "setTimeout(() => "+script+"), true") })
}

func warnsBeforeLeaving(b *apptest.Browser) bool {
	return apptest.Eval[bool](b, `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`)
}

func TestAGridEditConflictsHoweverThePageIsDrawnAgain(t *testing.T) {
	t.Parallel()
	w := newBench(t, 5)
	b := w.browse()
	// Each detour has the colleague save the price, and ends on the grid.
	detours := []func(colleagueSaves func()){
		func(save func()) { // a reload
			save()
			navigate(b, "location.reload()")
		},
		func(save func()) {
			b.Follow("[data-preview]")
			save()
			b.Follow("[data-edit-again]")
		},
		func(save func()) {
			b.Follow("[data-preview]")
			save()
			navigate(b, "history.back()")
		},
		func(save func()) { // a refused cell
			b.Click(gridCell(5, priceColumn))
			b.Press("abc" + kb.Enter)
			save()
			b.Follow("[data-preview]")
			b.See(gridCell(5, priceColumn), "is not a price")
			b.Press(kb.Delete)
		},
	}
	for i, detour := range detours {
		id := int64(i + 1)
		price := func(cents catalog.Amount) string {
			return catalog.Currency("CNY").Format(catalog.Sample(id).Price + cents)
		}
		b.Visit("/products/grid")
		b.Click(gridCell(i+1, nameColumn))
		b.Press(kb.ArrowRight + price(100) + kb.Enter)
		detour(func() { w.colleagueSaves(id, "price", price(11)) })
		b.See(gridCell(i+1, priceColumn), "Someone else has changed this since you typed.")
		b.See("[data-edited]", "Cells edited: 1")
		b.Follow("[data-preview]")
		b.See("#apply", "1 row cannot be applied.")
		b.See("#rows", "admin")
		b.See("#rows", price(11))
	}
	b.Follow(`[form="restage"]`)
	b.Apply("[data-apply]")
	w.wantStored(4, catalog.FieldPrice, catalog.Currency("CNY").Format(catalog.Sample(4).Price+100))
}

func TestAFormKeepsWhatWasTypedAndWhatWasSeen(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	b := w.browse()
	b.Visit("/products/1")
	if warnsBeforeLeaving(b) {
		t.Error("an untouched form warns before it is left")
	}
	b.Type("[name=price]", "22")
	if !warnsBeforeLeaving(b) {
		t.Error("a typed price is left with no warning")
	}
	w.colleagueSaves(1, "price", "21.11", "weight", "8")
	navigate(b, "location.reload()")
	b.Follow("#product .primary")
	b.See(".notice", "Someone else changed this product")
	b.Follow("#product .primary")
	b.See(".notice", "The product has been saved.")
	w.wantStored(1, catalog.FieldPrice, "22.00")
	w.wantStored(1, catalog.FieldWeight, "8")
	if warnsBeforeLeaving(b) {
		t.Error("a saved form warns before it is left")
	}

	b.Type("[name=currency]", "USD")
	b.Follow("#product .primary")
	b.Click("[name=confirm]")
	b.Follow("#product .primary")
	if got := w.stored(1); got.Currency != "USD" || got.PriceText() != "22.00" {
		t.Errorf("a new currency beside the same number left %+v", got.Values)
	}

	row := w.planSale("ids=2&op=lower&value=1") + "/row?sku=TEA-0002"
	b.Visit(row)
	b.Type("[name=weight]", "7")
	b.Follow("#sale-row .primary")
	w.apply(w.post(row, "weight=9"), "")
	b.Follow("[data-edit-again]")
	if got := b.Text("[name=weight]"); got != "7" {
		t.Errorf("back from the preview the weight is %q", got)
	}
	b.Follow("#sale-row .primary")
	b.See("#apply", "1 row cannot be applied.")
}

func TestAPastedListFindsItsProductsInTheWholeCatalogue(t *testing.T) {
	t.Parallel()
	w := newBench(t, 505)
	testserver.Must(t, w.DB().Exec("UPDATE shelflife_products SET sku = id + 100, price = 9000, floor_price = 0").Error)
	b := w.browse()
	b.Visit("/products/grid")

	pasteText(b, "101\t96.00\n9999\t50.00\n")
	b.See(gridCell(1, priceColumn), "96.00")
	pasteText(b, "602\t91\n'603\t¥92\n102\t93\n102\t94\n103\t\n104\t95\n104\t95\n")
	b.See("[data-edited]", "Cells edited: 4")
	b.See("[data-elsewhere]", "2 on other pages")
	pasteText(b, "X17\t5\n")
	b.See("#faulty-lines", "5 (9999, 102, 102, 103, X17)")
	b.Screenshot("grid-paste")

	b.Follow("[rel=next]")
	b.See(gridCell(502, priceColumn), "91")
	b.Click(gridCell(504, priceColumn))
	pasteText(b, "89.50\t80\n101\t81\n88.50\t82\n") // prices, one of which is a SKU by chance
	b.See(gridCell(505, floorColumn), "81")
	b.See("[data-left-over]", "1 (88.50)")

	b.Click(gridCell(501, nameColumn))
	apptest.Eval[bool](b, `window.confirm = (question) => !(window.asked = question), true`)
	pasteText(b, "12.50\n13.00\n")
	b.Wait(`window.asked.includes("look like prices")`)
	pasteText(b, strings.Repeat("601\t1\n", 5001))
	b.See("[data-left-over]", "one preview takes about 5,000")
	b.See("[data-edited]", "Cells edited: 8")

	b.Follow("[data-preview]")
	for _, problem := range []string{"No product has the SKU “9999”", "Lines 3 and 4 name the same product", "A number is needed"} {
		b.See("#rows", problem)
	}
	b.Screenshot("preview-paste")
	b.Click("[name=skip_errors]")
	b.Apply("[data-apply]")
	for id, want := range map[int64]string{1: "96.00", 2: "90.00", 3: "90.00", 4: "95.00", 502: "91.00", 503: "92.00", 504: "89.50", 505: "101.00"} {
		w.wantStored(id, catalog.FieldPrice, want)
	}
	w.wantStored(501, catalog.FieldName, catalog.Sample(501).Name)
}

func TestAnExportFollowsTheTicks(t *testing.T) {
	t.Parallel()
	b := newBench(t, 3).browse()
	b.Visit("/products?status=on_sale")
	wantLink := func(query string) {
		b.Wait(`document.querySelector(".exports a").search === "?` + query + `&format=xlsx"`)
	}
	wantLink("status=on_sale")
	b.Click(`[data-tick="2"]`)
	wantLink("ids=2")
	b.Click("[data-select-all]")
	b.Click(`[data-tick="3"]`)
	wantLink("status=on_sale&except=3")
}
