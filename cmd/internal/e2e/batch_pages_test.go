package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// startingIn is the part of a rule that makes it a sale, from so long after now.
func (w bench) startingIn(d time.Duration) string {
	return "&timed=on&starts_at=" + w.DB().Now().Add(d).UTC().Format(time.RFC3339)
}

// planSale applies a rule as a sale that starts tomorrow, and returns the sale's page.
func (w bench) planSale(rule string) string {
	w.t.Helper()
	return w.apply(w.post("/products/rule", rule+w.startingIn(24*time.Hour)), "")
}

// undo undoes a batch, however long that takes, and returns the undo's page.
func (w bench) undo(batch string) string {
	w.t.Helper()
	return w.apply(w.post(batch+"/undo", "preview=on"), "")
}

func (w bench) wantNone(page *apptest.Response, texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		if strings.Contains(page.Body, text) {
			w.t.Errorf("the page has %q", text)
		}
	}
}

func TestABatchSaysHowMuchOfItIsUndone(t *testing.T) {
	t.Parallel()
	w := newBench(t, 3)
	const undoButton = `id="undo"`
	cut := w.apply(w.post("/products/rule", "ids=1,2,3&op=lower&value=1"), "")
	w.colleagueSaves(1, "description", "Rewritten")
	undo := w.undo(cut)
	w.wantStored(1, catalog.FieldPrice, catalog.Sample(1).PriceText())
	w.wantNone(w.editor.Get(cut).Want(http.StatusOK, ">Undone<", "was undone by"), undoButton)

	const clickedTwice = "once=a&preview=on"
	again := w.post(undo+"/undo", clickedTwice)
	if second := w.post(undo+"/undo", clickedTwice); second != again {
		t.Errorf("a double click made %s and %s", again, second)
	}
	w.apply(again, "")
	w.editor.Get(cut).Want(http.StatusOK, "is in force again", undoButton)
	w.editor.Get("/batches").Want(http.StatusOK, ">In force again<")

	w.colleagueSaves(1, "price", "21.11")
	w.editor.Get(w.undo(cut)+"?tab=problems").Want(http.StatusOK, "1 product had been edited since", "admin", "21.11")
	w.editor.Get(cut).Want(http.StatusOK, "was partly undone", undoButton)
	w.editor.Get("/batches").Want(http.StatusOK, ">Partly undone<")
}

func TestADraftKeepsItsAuthorWhenAColleagueAppliesIt(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	draft := w.post("/products/rule", "ids=1&op=lower&value=1")
	colleague := bench{w.Instance, t, w.Staff(access.Admin)}
	colleague.apply(draft, "")
	for _, path := range []string{draft, "/batches", "/products/1/history"} {
		w.editor.Get(path).Want(http.StatusOK, "editor · Rule · applied by admin")
	}
}

func TestTheBatchListNamesASingleProductAndWithdrawals(t *testing.T) {
	t.Parallel()
	w := newBench(t, 5)
	w.colleagueSaves(1, "weight", "7")
	w.apply(w.post("/products/rule", "ids=2,3&status=withdrawn"), "")
	w.apply(w.post("/products/rule", "ids=3,4,5&status=withdrawn&weight=1"), "")
	w.apply(w.post("/products/rule", "ids=2,3,4&status=on_sale"), "")
	list := w.editor.Get("/batches").Want(http.StatusOK, "MUG-0001</span> "+catalog.Sample(1).Name, "Withdraw 2 products", "Weight · Status · 2 withdrawn")
	w.wantNone(list, "TEA-0002", "Withdraw 3")
}

func TestEachNewGuardNeedsATick(t *testing.T) {
	t.Parallel()
	w := newBench(t, 6)
	tomorrow := w.startingIn(24 * time.Hour)
	w.planSale("ids=2&op=lower&value=1")
	w.colleagueSaves(3, "price", "1.30", "floor_price", "", "confirm", "1.30|CNY|")
	w.colleagueSaves(5, "status", "withdrawn")
	for rule, says := range map[string][]string{
		"ids=1&op=raise&value=1" + tomorrow:                    {"1 product would cost more in a sale", "Sale price above the regular one"},
		"ids=2&op=lower&value=2":                               {"1 product would cost more in a sale", "Sale price above the regular one"},
		"ids=3&op=raise_percent&value=10&ending=.99":           {"The ending moves 1 price the other way", "Moves the other way"},
		"ids=4&op=lower&value=1" + w.startingIn(-24*time.Hour): {"start has passed", "Starts in the past"},
		"ids=5&op=lower&value=1" + tomorrow:                    {"while withdrawn", "Withdrawn, in a sale"},
	} {
		draft := w.post("/products/rule", rule)
		w.editor.Get(draft).Want(http.StatusOK, append(says, `name="confirm"`)...)
		w.send(draft+"/apply", "").Want(http.StatusUnprocessableEntity, "confirmation")
		w.editor.Get(w.apply(draft, "confirm=on")).Want(http.StatusOK)
		w.editor.Get(draft).Want(http.StatusOK, "Confirmed despite a warning")
	}

	w.planSale("ids=6&op=lower&value=1")
	underTheSale := w.form(6, "price", catalog.Currency("CNY").Format(catalog.Sample(6).Price-200))
	underTheSale.Set("confirm", inputValue(w.editor.PostForm("/products/6", underTheSale).Want(http.StatusUnprocessableEntity), "confirm"))
	w.editor.PostForm("/products/6", underTheSale).Want(http.StatusSeeOther)
}

func TestPublishNowIsPreselectedForASaleThatStartsTooSoon(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	const rule, ticked = "ids=1&op=lower&value=1", `name="publish_now" checked`
	w.editor.Get(w.post("/products/rule", rule+w.startingIn(2*time.Minute))).Want(http.StatusOK, ticked, "may see the sale late")
	w.editor.Get(w.post("/products/rule", rule+"&timed=on&ends_at="+w.DB().Now().AddDate(0, 0, 2).Format(time.DateOnly)+"T12:00")).Want(http.StatusOK, ticked)
	w.wantNone(w.editor.Get(w.post("/products/rule", rule+w.startingIn(24*time.Hour))).Want(http.StatusOK, "switch on the second"), ticked)
}

func TestAProductAddedToASaleUnchangedKeepsTodaysPrice(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	sale := w.planSale("ids=1&op=lower&value=1")
	w.apply(w.post(sale+"/row?sku=TEA-0002", "version=1&edits=[]"), "")
	w.apply(w.post("/products/rule", "ids=2&op=raise&value=5"), "")
	product := w.stored(2)
	if len(product.Offers) != 1 || product.Offers[0].Over(product.Values).Price != catalog.Sample(2).Price {
		t.Errorf("after the raise the product has the offers %+v", product.Offers)
	}
}

func TestAClosedSaleShowsWhatWasTrueThen(t *testing.T) {
	t.Parallel()
	w := newBench(t, 3)
	w.colleagueSaves(1, "price", "20")
	sale := w.apply(w.post("/products/rule", "ids=1,2&op=lower_percent&value=10"+w.startingIn(-time.Hour)), "confirm=on")
	removal := w.post(sale+"/row?sku=TEA-0002", "remove=on")
	w.apply(removal, "")
	w.apply(w.post(sale+"/end", ""), "")
	w.colleagueSaves(1, "price", "24")

	page := w.editor.Get(sale).Want(http.StatusOK, "Ended early", "Regular price then", ">20.00<", "−10.0%")
	w.wantNone(page, ">Correct<", ">Remove<", "24.00")
	w.wantNone(w.editor.Get(sale+"/row?sku=MUG-0001").Want(http.StatusConflict, "has ended"), `id="sale-row"`)
	w.send(removal+"/undo", "").Want(http.StatusConflict, "has ended")

	cancelled := w.planSale("ids=3&op=lower&value=1")
	w.apply(w.post(cancelled+"/end", ""), "")
	for _, path := range []string{cancelled, "/sales?show=past"} {
		w.editor.Get(path).Want(http.StatusOK, "Cancelled before it started")
	}
}

func TestASalesPageDropsItsButtonsWhenTheSaleEnds(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	b := w.browse()
	sale := w.apply(w.post("/products/rule", "ids=1&op=lower&value=1"+w.startingIn(-time.Hour)), "confirm=on")
	endAt := func(at time.Time) {
		testserver.Must(t, w.DB().Exec("UPDATE shelflife_sales SET ends_at = ?", at).Error)
	}
	endAt(w.DB().Now().Add(time.Hour))
	b.Visit(sale)
	b.See("#sale-products", "Remove")
	endAt(w.DB().Now())
	// This is the request that the page's timer makes at the end.
	apptest.Eval[bool](b, `htmx.ajax("GET", location.href, {source: "#sale-head", target: "#sale-head"}), true`)
	b.See("#sale-products", "Regular price then")
	b.Wait(`!document.querySelector("[name=remove], [name=sku], #end-sale")`)
}

func TestABatchThatChangedNothingIsNotCalledVisible(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	w.Price(1)
	submitPrice(t, w.Instance, batch.Spec{}, "7", 1)
	again := submitPrice(t, w.Instance, batch.Spec{}, "7", 1)
	w.Machine(access.Viewer).Get(fmt.Sprint("/admin/v1/batches/", again, "?wait=30s")).Want(http.StatusOK, `"state":"visible","total":0`)
	w.wantNone(w.editor.Get(fmt.Sprint("/batches/", again)).Want(http.StatusOK, "Changed nothing"), "Visible")
}
