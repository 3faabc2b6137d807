package e2e

import (
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// storeFields is a step of TestMakeStoredDatabases. Product 5 has an object as its size.
func storeFields(instance *apptest.Instance, said *testimony) {
	admin := said.staff(instance)
	admin.PostForm("/fields", url.Values{"key": {"size"}, "label": {"尺寸"}, "type": {"choice"}, "choices": {"S\r\nM"}}).Want(http.StatusSeeOther)
	admin.PostForm("/products/paste", url.Values{"skus": {"0017\nGONE-1"}}).Want(http.StatusSeeOther)
	admin.PostForm("/products/views", url.Values{"name": {"Odd cups"}, "query": {"list=1&columns=size"}}).Want(http.StatusSeeOther)
	said.Pages["/fields"] = []string{"尺寸", "attributes.size"}
	said.Pages["/products?misfit=size"] = []string{"茶碗 🍵"}
	said.Pages["/products?list=1"] = []string{"Odd cups", "GONE-1", "0017"}
}

// newFieldBench has the products 1 to 3, and the field room, which is a choice.
func newFieldBench(t *testing.T) (bench, *apptest.Client) {
	w := newBench(t, 3)
	w.Staff(access.Admin).PostForm("/fields", url.Values{"key": {"room"}, "label": {"Room"}, "type": {"choice"}, "choices": {"Hall\r\nBath\r\n"}}).Want(http.StatusSeeOther)
	erp := w.Machine(access.Editor)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "attributes": {"room": "Hall", "a": 1}}, {"id": 2, "attributes": {}}]}`).Want(http.StatusCreated)
	return w, erp
}

func TestTheAPIPatchesAttributesAndNamesErasedKeys(t *testing.T) {
	t.Parallel()
	w, erp := newFieldBench(t)
	send := func(item string) *apptest.Response {
		return erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, `+item+`}]}`)
	}
	send(`"attributes_patch": {"a": null, "b": {"c": 2}}`).Want(http.StatusCreated)
	send(`"attributes_patch": {"room": "Shed"}`).Want(http.StatusUnprocessableEntity, "not_a_choice", "attributes.room", "Hall, Bath")
	send(`"attributes_patch": null`).Want(http.StatusUnprocessableEntity, "not_an_object")
	send(`"attributes_patch": {}, "attributes": {}`).Want(http.StatusUnprocessableEntity, "attribute_twice")
	w.wantStored(1, catalog.FieldAttributes, `{"room":"Hall","b":{"c":2}}`)

	const file = "sku,a\nMUG-0001,x\n"
	postImport(erp, "attribute_column=a&dry_run=true", file).Want(http.StatusOK, `"erased_keys":{"b":1,"room":1}`)
	upload := uploadFile(t, w.editor, "a.csv", file).Want(http.StatusSeeOther).Header.Get("Location")
	w.editor.Get(w.post(upload, "attribute_column=a")).Want(http.StatusOK, "and so erases these", ">room<")
}

func TestEveryWayOfSelectingHonoursADeclaredFilter(t *testing.T) {
	t.Parallel()
	w, _ := newFieldBench(t)
	for query, want := range map[string]int{"attributes.room=Hall": http.StatusOK, "attributes.gone=x": http.StatusUnprocessableEntity, "list=9": http.StatusNotFound} {
		for _, path := range []string{"/products?", "/products/grid?", "/products/count?", "/exports/products?format=csv&"} {
			if body := w.editor.Get(path + query).Want(want).Body; strings.Contains(body, "TEA-0002") || strings.Contains(body, `data-select-all="3"`) {
				t.Errorf("%s%s has more than was asked for", path, query)
			}
		}
	}
	w.send("/products/rule", "weight=77&matching=attributes.gone%3Dx").Want(http.StatusUnprocessableEntity, "It may have been removed")
	w.apply(w.post("/products/rule", "clear_attribute=room&matching=attributes.room%3DHall"), "")
	w.wantStored(1, catalog.FieldAttributes, `{"a":1}`)
}

func TestSavingAgainAfterAConflictKeepsOthersKeys(t *testing.T) {
	t.Parallel()
	w, erp := newFieldBench(t)
	form := w.form(1, "attributes", `{"room":"Hall","a":2}`, "attributes.room", "Hall")
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "attributes_patch": {"a": 3, "room": "Bath"}}]}`).Want(http.StatusCreated)
	page := w.editor.PostForm("/products/1", form).Want(http.StatusConflict, "changed this to “3”")
	w.editor.PostForm("/products/1", url.Values{"edits": {attributeValue(page, "data-refused")}}).Want(http.StatusSeeOther)
	w.wantStored(1, catalog.FieldAttributes, `{"room":"Bath","a":2}`)
}

func attributeValue(page *apptest.Response, name string) string {
	_, value, _ := strings.Cut(page.Body, " "+name+`="`)
	value, _, _ = strings.Cut(value, `"`)
	return html.UnescapeString(value)
}

func TestALargeCatalogueIsSearchedWithinOnlyIfNothingStartsSo(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	testserver.Must(t, instance.DB().Exec(`INSERT INTO shelflife_products (id, sku, name, price, currency)
		WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i <= ?)
		SELECT i, 'P' || i, CASE i WHEN 1 THEN 'Oak tray' WHEN 2 THEN 'Dark oak tray' ELSE 'Mug' END, 100, 'CNY' FROM n`, catalog.CountAhead).Error)
	viewer := instance.Staff(access.Viewer)
	viewer.Get("/products?q=oak").Want(http.StatusOK, `data-matching="match=start&amp;q=oak"`, "1 product", "Search within names and SKUs")
	viewer.Get("/products?q=tray").Want(http.StatusOK, `data-matching="match=anywhere&amp;q=tray"`, "2 products")
}
