package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
)

func inHours(hours int) string {
	return time.Now().Add(time.Duration(hours) * time.Hour).Format(time.RFC3339)
}

func TestASaleIsComparedWithThePriceThatIsPlannedBeforeIt(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		instance := site.Seed(3).Start()
		w, erp := bench{instance, t, instance.Staff(access.Editor)}, instance.Machine(access.Editor)
		w.apply(w.post("/products/rule", "ids=1,2,3&op=set&value=100"), "confirm=on")
		erp.PostJSON("/admin/v1/batches", planOf(1, "140", inHours(24))).Want(http.StatusCreated)
		erp.PostJSON("/admin/v1/batches", planOf(2, "150", inHours(24*30))).Want(http.StatusCreated)
		const rule, difference = "ids=1,2,3&op=lower_percent&value=20", "−42.9% against 140.00"

		w.wantNone(w.editor.Get(w.post("/products/rule", rule+w.startingIn(time.Hour))).Want(http.StatusOK), `id="preceded"`, difference)
		w.setApproval(settings.ApprovalAll)
		draft := w.post("/products/rule", rule+w.startingIn(48*time.Hour))
		page := w.editor.Get(draft+"?tab=preceded").Want(http.StatusOK, "1 product will have another regular price", difference)
		w.wantNone(page, w.stored(2).SKU, w.stored(3).SKU)
		w.post(draft+"/apply", "confirm=on")
		w.Staff(access.Admin).Get(draft).Want(http.StatusOK, `id="approve"`, `id="preceded"`, difference)

		w.approve(draft)
		w.editor.Get(strings.Replace(draft, "batches", "sales", 1)).Want(http.StatusOK, "140.00", "−42.9%")
		_, live, _ := strings.Cut(w.editor.Get("/").Body, `id="going-live"`)
		if live, _, _ = strings.Cut(live, `id="agenda"`); strings.Contains(live, "Plan a") || !strings.Contains(live, "Change 3 products") {
			t.Errorf("only the edit is going live, but the home page has %s", live)
		}
	})
}

func TestAProductShowsWhatAwaitsApproval(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	w.wantNone(w.editor.Get("/products/1").Want(http.StatusOK), "Send for approval")
	w.setApproval(settings.ApprovalAll)
	erp := w.Machine(access.Editor)
	erp.PostJSON("/admin/v1/batches", planOf(1, "77.77", inHours(24))).Want(http.StatusAccepted)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "cost": "3.21"}]}`).Want(http.StatusAccepted)

	w.editor.Get("/products/1").Want(http.StatusOK, "awaits approval", "77.77", "3.21", "Send for approval", `name="ask_approval"`)
	w.wantNone(w.Staff(access.Viewer).Get("/products/1").Want(http.StatusOK, "awaits approval"), "3.21")
	w.wantNone(w.editor.Get("/products/2").Want(http.StatusOK), "awaits approval")
	w.editor.Get("/").Want(http.StatusOK, "It must be approved before")
	w.approve("/batches/1")
	w.approve("/batches/2")
	w.wantNone(w.editor.Get("/products/1").Want(http.StatusOK), "awaits approval")
}

func TestAPlannedAttributeIsRefusedByItsKey(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start("--demo")
	file := "sku,attributes.brand\n" + bench{Instance: instance, t: t}.stored(1).SKU + ",Acme\n"
	postImport(instance.Machine(access.Editor), "effective_at="+inAYear(), file).Want(http.StatusUnprocessableEntity, "not_plannable", "attributes.brand")
}
