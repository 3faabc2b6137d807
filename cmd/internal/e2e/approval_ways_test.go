package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func (w bench) setApproval(approval settings.Approval) {
	w.configure(func(s *settings.Settings) { s.Approval = approval })
}

// approve has the admin approve a batch's first request, and waits until it is applied.
func (w bench) approve(batch string) {
	w.t.Helper()
	admin := bench{w.Instance, w.t, w.Staff(access.Admin)}
	admin.post(batch+"/approve", "attempt=1")
	testserver.Eventually(w.t, "the approved batch to be applied", func() bool {
		return admin.editor.Get(batch+"/state?shown=applying").Header.Get("Location") != ""
	})
}

// The command and the link have such tests in their own packages.
func TestEveryWayInWaitsForASecondPerson(t *testing.T) {
	t.Parallel()
	w := newBench(t, 10)
	erp, tomorrow := w.Machine(access.Editor), w.startingIn(24*time.Hour)
	sale := w.planSale("ids=10&op=lower&value=1")
	undone := w.undo(w.apply(w.post("/products/rule", "ids=9&op=raise&value=1"), ""))
	w.setApproval(settings.ApprovalAll)

	send := func(draft string) string { return w.post(draft+"/apply", "confirm=on") }
	accepted := func(r *apptest.Response) string {
		return strings.TrimPrefix(r.Want(http.StatusAccepted).Header.Get("Location"), "/admin/v1")
	}
	fileFor := func(id int64) string { return "SKU,Price\n" + w.stored(id).SKU + ",50.00\n" }
	choices, _, _ := strings.Cut(uploadFile(t, w.editor, "prices.csv", fileFor(4)).Header.Get("Location"), "?")
	for _, way := range []struct {
		name    string
		product int64
		batch   string
	}{
		{"the form", 1, w.post("/products/1", w.form(1, "weight", "77").Encode())},
		{"the grid", 2, send(w.post("/products/grid", w.edits(scriptedEdit(w.stored(2).Product, "weight", "77"))))},
		{"a rule", 3, send(w.post("/products/rule", "ids=3&op=raise&value=1"))},
		{"a file", 4, send(w.post(choices, "purpose=update"))},
		{"the API", 5, accepted(erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 5, "cost": "1"}]}`))},
		{"a file through the API", 6, accepted(postImport(erp, "confirm=true", fileFor(6)))},
		{"a sale", 7, send(w.post("/products/rule", "ids=7&op=lower&value=1"+tomorrow))},
		{"a sale's new row", 8, send(w.post(sale+"/row?sku="+w.stored(8).SKU, "price=99&weight=0&flash_sale=false"))},
		{"the undo of an undo", 9, w.post(undone+"/undo", "")},
	} {
		before := w.stored(way.product).Version
		w.editor.Get("/").Want(http.StatusOK, `id="requests"`)
		w.Staff(access.Admin).Get(way.batch).Want(http.StatusOK, `id="approve"`)
		w.post(way.batch+"/apply", "confirm=on")
		if way.product != 5 && way.product != 6 { // the token is not the editor's
			w.send(way.batch+"/approve", "attempt=1").Want(http.StatusForbidden, "someone else must decide")
		}
		if w.stored(way.product).Version != before {
			t.Errorf("%s changed its product with no approval", way.name)
		}
		if w.approve(way.batch); w.stored(way.product).Version != before+1 {
			t.Errorf("%s did not change its product once approved", way.name)
		}
	}

	w.apply(w.post(sale+"/end", ""), "")
	if offers := w.stored(10).Offers; len(offers) > 0 {
		t.Errorf("the end of the sale has left %v", offers)
	}
}

func TestAPreviewThatPromisedASecondPersonGetsOne(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	w.setApproval(settings.ApprovalAll)
	draft := w.post("/products/rule", "ids=1&op=raise&value=1")
	w.editor.Get(draft).Want(http.StatusOK, "Send for approval", `name="ask_approval"`)
	w.setApproval(settings.ApprovalOff)

	w.post(draft+"/apply", "ask_approval=on")
	w.editor.Get(draft + "/state?shown=awaiting_approval").Want(http.StatusNoContent)
	w.wantStored(1, catalog.FieldPrice, catalog.Sample(1).PriceText())
}

func TestTheDemoHasASuppliersSheet(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start("--demo")
	instance.Staff(access.Viewer).Get("/demo/costs").Want(http.StatusForbidden)
	w := bench{instance, t, instance.Staff(access.Editor)}
	before := w.stored(1)
	postImport(w.Machine(access.Editor), "purpose=costs", w.editor.Get("/demo/costs").Want(http.StatusOK).Body).Want(http.StatusCreated, `"total":6`)
	if after := w.stored(1); after.Cost <= before.Cost || after.Price != before.Price {
		t.Errorf("the sheet took the product from %+v to %+v", before, after)
	}
}
