package e2e

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// bench is an instance with sample products, and an editor at its console.
type bench struct {
	*apptest.Instance
	t      *testing.T
	editor *apptest.Client
}

func newBench(t *testing.T, products int) bench {
	t.Helper()
	instance := apptest.Embedded(t).Seed(products).Start()
	return bench{instance, t, instance.Staff(access.Editor)}
}

func (w bench) stored(id int64) catalog.Listing {
	w.t.Helper()
	product, err := w.Products().Get(w.t.Context(), id)
	testserver.Must(w.t, err)
	return product
}

func (w bench) wantStored(id int64, field catalog.Fields, want string) {
	w.t.Helper()
	if got := w.stored(id).Text(field); got != want {
		w.t.Errorf("product %d has the %s %q, want %q", id, field, got, want)
	}
}

// form returns a product's form as it is opened now, with some fields retyped.
func (w bench) form(id int64, typed ...string) url.Values {
	w.t.Helper()
	product := w.stored(id)
	form := url.Values{"version": {strconv.FormatInt(product.Version, 10)}, "once": {w.t.Name()}}
	for field := range catalog.AllFields.Each() {
		form.Set(field.String(), product.Text(field))
	}
	for i := 0; i < len(typed); i += 2 {
		form.Set(typed[i], typed[i+1])
	}
	return form
}

// post sends a form written as a query, and returns where it leads.
func (w bench) post(path, form string) string {
	w.t.Helper()
	return w.send(path, form).Want(http.StatusSeeOther).Header.Get("Location")
}

// apply applies a draft, however long that takes, and returns where it leads.
func (w bench) apply(draft, form string) string {
	w.t.Helper()
	w.post(draft+"/apply", form)
	var progress *apptest.Response
	testserver.Eventually(w.t, "the progress bar to lead on", func() bool {
		progress = w.editor.Get(draft + "/state?shown=applying")
		return progress.Header.Get("Location") != ""
	})
	return progress.Want(http.StatusSeeOther).Header.Get("Location")
}

func (w bench) send(path, form string) *apptest.Response {
	w.t.Helper()
	values, err := url.ParseQuery(form)
	testserver.Must(w.t, err)
	return w.editor.PostForm(path, values)
}

func (w bench) configure(change func(*settings.Settings)) {
	w.t.Helper()
	next, revision := w.Settings().Revision()
	change(&next)
	testserver.Must(w.t, w.Settings().Save(w.t.Context(), next, revision, "admin"))
}

func inputValue(page *apptest.Response, name string) string {
	tag := regexp.MustCompile(`<input[^>]* name="` + name + `"[^>]*>`).FindString(page.Body)
	_, value, _ := strings.Cut(tag, ` value="`)
	value, _, _ = strings.Cut(value, `"`)
	return html.UnescapeString(value)
}

func TestTheFormReadsPricesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	for typed, want := range map[string]string{"4.85": "4.85", "78.60": "78.60", "¥1,299.00": "1299.00", " １２．５０ ": "12.50"} {
		form := w.form(1, "price", typed, "floor_price", "", "confirm", typed+"|CNY|")
		w.editor.PostForm("/products/1", form).Want(http.StatusSeeOther)
		w.wantStored(1, catalog.FieldPrice, want)
	}

	before := w.stored(1)
	for typed, cause := range map[string]string{
		"abc": "is not a price", "-1": "negative", "1.999": "too many decimal places", "": "A number is needed",
		"1,234": "two ways", "1.200": "two ways", "€5": "sold in CNY",
	} {
		page := w.editor.PostForm("/products/1", w.form(1, "price", typed, "name", "Typed name")).Want(http.StatusUnprocessableEntity, cause)
		if inputValue(page, "price") != typed || inputValue(page, "name") != "Typed name" {
			t.Errorf("refusing %q lost what was typed", typed)
		}
	}
	w.editor.PostForm("/products/1", w.form(1, "price", "abc", "weight", "heavy")).Want(http.StatusUnprocessableEntity, "is not a price", "whole number")
	w.editor.PostForm("/products/1", w.form(1)).Want(http.StatusSeeOther)
	if after := w.stored(1); after.Version != before.Version {
		t.Errorf("refused and unchanged forms took the version from %d to %d", before.Version, after.Version)
	}

	w.post("/products/new", "sku=DINAR&name=Dates&price=1.250&currency=KWD&weight=0&flash_sale=false&status=on_sale")
	w.wantStored(2, catalog.FieldPrice, "1.250")
	w.editor.Get("/products/3").Want(http.StatusNotFound, "No product has the id 3.")
}

func TestAFormSentTwiceAppliesOnce(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	const creation = "once=a&sku=NEW&name=New&price=5&currency=CNY&weight=3&flash_sale=true&campaign_tag=winter&status=on_sale"
	if first, second := w.post("/products/new", creation), w.post("/products/new", creation); first != "/products/2" || second != first {
		t.Errorf("the creation led to %s and then %s", first, second)
	}
	w.send("/products/new", strings.Replace(creation, "once=a", "once=b", 1)).Want(http.StatusConflict, "already belongs")

	zeroes := w.form(2, "weight", "0", "flash_sale", "false", "campaign_tag", "")
	for range 2 {
		w.editor.PostForm("/products/2", zeroes).Want(http.StatusSeeOther)
	}
	if got := w.stored(2); got.Version != 2 || got.Weight != 0 || got.FlashSale || got.CampaignTag != "" {
		t.Errorf("stored %+v, want version 2 with no weight, switch or tag", got.Product)
	}
}

func TestAConfirmationHoldsOnlyForThePriceThatWasWarnedOf(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	warning := w.editor.PostForm("/products/1", w.form(1, "price", "2")).Want(http.StatusUnprocessableEntity, "under the floor price")
	confirmation := inputValue(warning, "confirm")
	w.editor.PostForm("/products/1", w.form(1, "price", "0", "confirm", confirmation)).Want(http.StatusUnprocessableEntity, "The price is zero")
	w.editor.PostForm("/products/1", w.form(1, "price", "2", "confirm", confirmation)).Want(http.StatusSeeOther)
	w.wantStored(1, catalog.FieldPrice, "2.00")
}

func TestNamesAndSearchesAreText(t *testing.T) {
	t.Parallel()
	w := newBench(t, 3)
	const name, shown = "<script>x</script> 50% off", "&lt;script&gt;x&lt;/script&gt; 50% off"
	w.editor.PostForm("/products/2", w.form(2, "name", name)).Want(http.StatusSeeOther)
	for _, path := range []string{"/products?q=50%25", "/products/grid", "/products/2", "/products/2/history", "/batches/1?tab=changes"} {
		if page := w.editor.Get(path).Want(http.StatusOK, shown); strings.Contains(page.Body, name) {
			t.Errorf("%s has the name as markup", path)
		}
	}
	w.editor.Get("/products?q=%25").Want(http.StatusOK, ">1 product<")
	w.editor.Get("/products?q=_").Want(http.StatusOK, "No products match")
	w.editor.Get("/products?q=50%25&match=start").Want(http.StatusOK, "Search within names and SKUs")
	w.editor.Get("/products/count?q=%25&match=anywhere").Want(http.StatusOK, `data-select-all="1"`)
	w.editor.Get("/products?page=9").Want(http.StatusSeeOther)
}

func TestThePreviewHoldsBackConflictsAndSuspectPrices(t *testing.T) {
	t.Parallel()
	w := newBench(t, 4)
	w.send("/products/rule", "ids=1&op=lower_percent&value=abc").Want(http.StatusUnprocessableEntity, "Percent or amount:", "not a plain number")
	w.send("/products/rule", "op=set&value=1").Want(http.StatusUnprocessableEntity, "no products")

	draft := w.post("/products/rule", "matching=&except=4&op=set&value=９。９９")
	w.editor.PostForm("/products/2", w.form(2, "price", "170.77")).Want(http.StatusSeeOther)
	w.editor.Get(draft).Want(http.StatusOK, "Set to 9.99", "1 row cannot be applied.", ">Leave it out, and apply the rest<", ">Show it<", ">Show them<",
		"editor changed this to “170.77”", "2 prices look like mistakes")
	w.send(draft+"/apply", "confirm=on").Want(http.StatusConflict, "so nothing was changed")
	w.send(draft+"/apply", "skip_errors=on").Want(http.StatusUnprocessableEntity, "2 prices need confirmation")
	w.wantStored(1, catalog.FieldPrice, catalog.Sample(1).PriceText())
	if page := w.Staff(access.Viewer).Get(draft).Want(http.StatusOK); strings.Contains(page.Body, "data-apply") {
		t.Error("a viewer is offered Apply")
	}

	for range 2 {
		w.apply(draft, "confirm=on&skip_errors=on")
	}
	w.editor.Get(draft).Want(http.StatusOK, "1 row had a problem, and was left out.")
	for id, want := range map[int64]string{1: "9.99", 2: "170.77", 3: "9.99", 4: catalog.Sample(4).PriceText()} {
		w.wantStored(id, catalog.FieldPrice, want)
	}

	raise := w.post("/products/rule", "ids=1&op=raise_percent&value=2")
	w.editor.PostForm("/products/1", w.form(1, "price", "10", "weight", "78")).Want(http.StatusSeeOther)
	w.editor.Get(raise).Want(http.StatusOK, "over the other edits")
	w.apply(w.post(raise+"/restage", ""), "")
	w.wantStored(1, catalog.FieldPrice, "10.19")
	w.wantStored(1, catalog.FieldWeight, "78")
}

func TestPublishNowFollowsThePolicy(t *testing.T) {
	t.Parallel()
	w := newBench(t, 1)
	draft := w.post("/products/rule", "ids=1&op=lower_percent&weight=99")
	for policy, want := range map[settings.PublishPolicy]string{
		settings.PublishOnRequest: `name="publish_now"`, settings.PublishByDefault: `name="publish_now" checked`, settings.PublishNever: "",
	} {
		w.configure(func(s *settings.Settings) { s.PublishPolicy = policy })
		if got := regexp.MustCompile(`name="publish_now"( checked)?`).FindString(w.editor.Get(draft).Body); got != want {
			t.Errorf("under %s the preview has %q, want %q", policy, got, want)
		}
	}
	w.configure(func(s *settings.Settings) { s.PublishPolicy = settings.PublishNever })
	w.send(draft+"/apply", "publish_now=on").Want(http.StatusForbidden, "switched off")
}

func TestASaleIsPlannedOnTheShopsClocks(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	year := strconv.Itoa(w.DB().Now().Year() + 1)
	const rule = "op=lower_percent&value=10&timed=on&ids="

	w.configure(func(s *settings.Settings) { s.TimeZone = "Asia/Shanghai" })
	sale := w.apply(w.post("/products/rule", rule+"1&starts_at="+year+"-06-18T00:00"), "")
	if got := w.stored(1).Offers[0].StartsAt.UTC().Format("01-02 15:04"); got != "06-17 16:00" {
		t.Errorf("midnight in Shanghai is stored as %s UTC", got)
	}
	w.editor.Get(sale).Want(http.StatusOK, year+"-06-18 00:00:00", "Times are in Asia/Shanghai (UTC+8).")
	w.editor.Get(w.post("/products/rule", rule+"1,2&starts_at="+year+"-07-01T00:00")).Want(http.StatusOK, "the two would overlap")
	w.editor.Get(sale+"/row?sku=NONE").Want(http.StatusNotFound, "No product has the SKU", `value="NONE"`)

	w.configure(func(s *settings.Settings) { s.TimeZone = "Europe/Berlin" })
	w.send("/products/rule", rule+"2&starts_at=2030-03-31T02:30").Want(http.StatusUnprocessableEntity, "Starts:", "the clocks skip it")
	w.send("/products/rule", rule+"2").Want(http.StatusUnprocessableEntity, "needs a start")
}

func TestTheEndOfASaleThatHasGrownIsPreviewedAgain(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	sale := w.apply(w.post("/products/rule", "ids=1&op=lower&value=1&timed=on&starts_at="+w.DB().Now().AddDate(0, 1, 0).Format("2006-01-02")+"T12:00"), "")
	end := w.post(sale+"/end", "")
	w.apply(w.post(sale+"/row?sku=TEA-0002", "price=99&weight=0&flash_sale=false"), "confirm=on")

	w.send(end+"/apply", "").Want(http.StatusConflict, "so it was not ended", "Preview again")
	w.apply(w.post(end+"/restage", ""), "")
	w.editor.Get(sale).Want(http.StatusOK, "Cancelled", "2 products")
	w.editor.Get("/audit").Want(http.StatusOK, "Change 1 row of sale", "Plan a sale of 1 product:")
}

func TestAnApplyInProgressShowsHowFarItIs(t *testing.T) {
	t.Parallel()
	w := newBench(t, 3)
	draft := w.post("/products/rule", "ids=1,2,3&op=raise&value=1")
	setState := func(state string) {
		testserver.Must(t, w.DB().Exec("UPDATE shelflife_batches SET state = ?, progress = 2", state).Error)
	}
	setState("applying")
	w.editor.Get(draft).Want(http.StatusOK, "Applying: 2 of 3 rows")
	w.editor.Get(draft+"/state?shown=applying").Want(http.StatusOK, `value="2"`)
	setState("draft")
	if next := w.apply(draft, ""); next != draft {
		t.Errorf("after the apply the page goes on to %s", next)
	}
}

func TestASlowApplyLeadsToItsSaleWheneverItCommits(t *testing.T) {
	t.Parallel()
	w := newBench(t, 2)
	draft := w.post("/products/rule", "ids=1,2&op=lower&value=1&timed=on&starts_at="+w.DB().Now().AddDate(0, 1, 0).Format("2006-01-02")+"T12:00")
	testserver.Must(t, w.DB().Exec("UPDATE shelflife_batches SET state = 'applying', progress = 1").Error)
	progress := w.post(draft+"/apply", "")
	w.editor.Get(progress).Want(http.StatusOK, "Applying: 1 of 2 rows")

	testserver.Must(t, w.DB().Exec("UPDATE shelflife_batches SET state = 'draft'").Error)
	sale := w.apply(draft, "")
	if next := w.editor.Get(progress).Want(http.StatusSeeOther).Header.Get("Location"); next != sale {
		t.Errorf("a progress page opened after the commit goes on to %s, want %s", next, sale)
	}
	w.editor.Get(draft).Want(http.StatusOK, "Open the sale")
}
