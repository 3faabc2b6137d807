package e2e

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestADoubtfulPasteGivesNoProductAWrongPrice(t *testing.T) {
	t.Parallel()
	w := newBench(t, 5)
	testserver.Must(t, w.DB().Exec("UPDATE shelflife_products SET sku = CASE id WHEN 4 THEN ? ELSE '101' END WHERE id > 3", "'90s").Error)
	b := w.browse()
	b.Visit("/products/grid?ids=1,2,3,4")
	apptest.Eval[bool](b, `window.confirm = (question) => !(window.asked = question), true`)

	pasteText(b, "101\t96.00\n998\t5\n999\t6\n") // no SKU on this page is a number
	b.Wait(`window.asked?.includes("SKUs")`)
	b.See("[data-edited]", "Cells edited: 0")
	pasteText(b, "6901234567892\t96.00\n")
	b.See("#faulty-lines", "1 (6901234567892)")

	pasteText(b, "SKU\tRemark\tPrice\nMUG-0001\t\"new\t71.00\nTEA-0002\tsize 5\"\t72.00\n'90s\t\t74.00\n")
	for id, price := range map[int]string{1: "71.00", 2: "72.00", 4: "74.00"} {
		b.See(gridCell(id, priceColumn), price)
	}
}

func TestASKUPastedIntoTheFormMakesNoTwin(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	const pasted = "\u202aMUG-0001\u202c"
	created := url.Values{"sku": {pasted}, "name": {"Twin"}, "price": {"5"}, "currency": {"CNY"}}
	w.editor.PostForm("/products/new", created).Want(http.StatusConflict, "already belongs")
	renamed := url.Values{"edits": {`[{"id": 2, "version": 1, "seen": {"sku": "TEA-0002"}, "typed": {"sku": "` + pasted + `"}}]`}}
	w.editor.PostForm("/products/2", renamed).Want(http.StatusConflict, "already belongs")
}
