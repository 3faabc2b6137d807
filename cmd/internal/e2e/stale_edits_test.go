package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// colleagueSaves has the admin retype some fields of a product.
func (w bench) colleagueSaves(id int64, typed ...string) {
	w.t.Helper()
	w.Staff(access.Admin).PostForm(fmt.Sprint("/products/", id), w.form(id, typed...)).Want(http.StatusSeeOther)
}

// scriptedEdit is what a page's script sends for fields that are typed now, over what shown holds.
func scriptedEdit(shown catalog.Product, typed ...string) map[string]any {
	seenTexts, typedTexts := map[string]string{"currency": string(shown.Currency)}, map[string]string{}
	for i := 0; i < len(typed); i += 2 {
		field, _ := catalog.FieldNamed(typed[i])
		seenTexts[typed[i]], typedTexts[typed[i]] = shown.Text(field), typed[i+1]
	}
	return map[string]any{"id": shown.ID, "version": shown.Version, "seen": seenTexts, "typed": typedTexts}
}

func (w bench) edits(edits ...map[string]any) string {
	w.t.Helper()
	encoded, err := json.Marshal(edits)
	testserver.Must(w.t, err)
	return url.Values{"edits": {string(encoded)}}.Encode()
}

// resend is the form that a refused page would send again, with one text retyped.
func resend(page *apptest.Response, old, retyped string) string {
	kept := regexp.MustCompile(`data-refused="([^"]*)"`).FindStringSubmatch(page.Body)[1]
	return url.Values{"edits": {strings.Replace(html.UnescapeString(kept), old, retyped, 1)}}.Encode()
}

func TestARefusedGridKeepsWhatWasSeen(t *testing.T) {
	t.Parallel()
	w := newBench(t, 3)
	typed := w.edits(scriptedEdit(w.stored(1).Product, "price", "abc"), scriptedEdit(w.stored(2).Product, "weight", "7"))
	w.colleagueSaves(1, "price", "21.11")
	w.colleagueSaves(2, "description", "Rewritten")

	// The faulty cell is on another page than the one that sent it.
	refused := w.send("/products/grid?ids=3", typed).Want(http.StatusUnprocessableEntity, "is not a price", `data-stored="21.11"`)
	draft := w.post("/products/grid", resend(refused, "abc", "22"))
	w.editor.Get(draft).Want(http.StatusOK, "1 row cannot be applied.", "admin", "21.11")
	w.apply(draft, "skip_errors=on")
	w.wantStored(1, catalog.FieldPrice, "21.11")
	w.wantStored(2, catalog.FieldWeight, "7")
	w.wantStored(2, catalog.FieldDescription, "Rewritten")
}

func TestAPreviewOverridesOnlyTheConflictsThatItShowed(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	draft := w.post("/products/rule", "ids=1,2&weight=50")
	w.colleagueSaves(1, "weight", "61")
	w.editor.Get(draft).Want(http.StatusOK, `name="conflicts" value="1"`)
	w.colleagueSaves(2, "weight", "62")

	w.send(draft+"/restage", "conflicts=1").Want(http.StatusConflict, "since you opened the preview", "“62”")
	w.apply(w.post(draft+"/restage", "conflicts=2"), "")
	w.wantStored(2, catalog.FieldWeight, "50")
}

func TestTheFirstReleasesGridPageStillWorks(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	w.colleagueSaves(1, "weight", "8")
	draft := w.post("/products/grid", "edited=1,2&weight.1=5&version.1=1&weight.2=6&version.2=1")
	w.apply(draft, "skip_errors=on")
	w.wantStored(1, catalog.FieldWeight, "8")
	w.wantStored(2, catalog.FieldWeight, "6")
}

func TestUnreadableEditsAreRefused(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	for _, edits := range []string{
		`{`, `[{"id": 1, "typed": {"weight": "5"}}]`, `[{"id": 1, "version": 1, "typed": {"colour": "red"}}]`,
		`[{"id": 1, "version": 1, "typed": {"sku": "NO-COLUMN"}}]`,
	} {
		w.editor.PostForm("/products/grid", url.Values{"edits": {edits}}).Want(http.StatusBadRequest, "could not be read")
	}
	w.send("/products/1", w.edits(scriptedEdit(w.stored(2).Product, "weight", "5"))).Want(http.StatusBadRequest, "could not be read")
	w.send("/products/grid/lookup", "skus=MUG").Want(http.StatusBadRequest)
}

func TestTheFormConflictsOnlyOverTheFieldsThatWereChanged(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	opened, unscripted := w.stored(1).Product, w.form(1, "name", "Renamed")
	w.colleagueSaves(1, "price", "21.11")
	w.post("/products/1", w.edits(scriptedEdit(opened, "weight", "7")))
	w.editor.PostForm("/products/1", unscripted).Want(http.StatusSeeOther)
	if got := w.stored(1); got.PriceText() != "21.11" || got.Weight != 7 || got.Name != "Renamed" {
		t.Errorf("three edits of three fields left %+v", got.Values)
	}

	invalid := w.send("/products/1", w.edits(scriptedEdit(opened, "price", "abc"))).Want(http.StatusUnprocessableEntity)
	conflict := w.send("/products/1", resend(invalid, "abc", "22")).Want(http.StatusConflict, "Someone else changed", "admin · Form", "21.11")
	w.wantStored(1, catalog.FieldPrice, "21.11")
	w.post("/products/1", resend(conflict, "", ""))
	w.wantStored(1, catalog.FieldPrice, "22.00")
	w.wantStored(1, catalog.FieldWeight, "7")
}

func TestAChangeByPlainSQLIsAConflictToo(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	typed := w.edits(scriptedEdit(w.stored(1).Product, "price", "22"))
	testserver.Must(t, w.DB().Exec("UPDATE shelflife_products SET price = 2111").Error)
	w.editor.Get(w.post("/products/grid", typed)).Want(http.StatusOK, "1 row cannot be applied.")
	conflict := w.send("/products/1", typed).Want(http.StatusConflict, "21.11")
	w.post("/products/1", resend(conflict, "", ""))
	w.wantStored(1, catalog.FieldPrice, "22.00")
}

func TestASalesRowConflictsOnlyOverTheFieldsThatWereChanged(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	sale := w.planSale("ids=1&op=set&value=20")
	row := sale + "/row?sku=MUG-0001"
	wantOffer := func(price catalog.Amount, weight int) {
		t.Helper()
		if offer := w.stored(1).Offers[0]; offer.Price != price || offer.Weight != weight {
			t.Errorf("the sale has %+v, want the price %d and the weight %d", offer, price, weight)
		}
	}
	opened := w.stored(1)
	opened.Values = opened.Offers[0].Over(opened.Values)
	version := "version=" + inputValue(w.editor.Get(row), "version")
	w.apply(w.post(row, w.edits(scriptedEdit(opened.Product, "price", "19"))), "")

	w.apply(w.post(row, w.edits(scriptedEdit(opened.Product, "weight", "7"))), "")
	wantOffer(1900, 7)
	w.apply(w.post(row, version+"&price=20.00&campaign_tag=unscripted"), "")
	wantOffer(1900, 7)
	w.editor.Get(w.post(row, version+"&remove=on")).Want(http.StatusOK, "1 row cannot be applied.")

	draft := w.post(row, w.edits(scriptedEdit(opened.Product, "price", "18")))
	w.editor.Get(draft).Want(http.StatusOK, "1 row cannot be applied.", "19.00", "over the other edits")
	w.apply(w.post(draft+"/restage", ""), "")
	wantOffer(1800, 7)
}
