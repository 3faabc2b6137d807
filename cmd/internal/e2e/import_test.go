package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/sheet"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

const (
	threeMugs = "id,sku,name,price\n1,A,Mug,10\n2,B,Cup,10\n3,0017,杯,10\n"
	// gbkPrices is "货号;零售价;批发价" and three rows, as Excel in Chinese saves them.
	gbkPrices = "\xbb\xf5\xba\xc5;\xc1\xe3\xca\xdb\xbc\xdb;\xc5\xfa\xb7\xa2\xbc\xdb\r\nA;11,5;6\r\nB;12;7\r\n17;13;8\r\n"
)

func postImport(machine *apptest.Client, query, file string) *apptest.Response {
	return machine.Do(http.MethodPost, "/admin/v1/imports?"+query, strings.NewReader(file))
}

func stockThreeMugs(instance *apptest.Instance) *apptest.Client {
	machine := instance.Machine(access.Editor)
	postImport(machine, "upsert=true&currency=CNY", threeMugs).Want(http.StatusCreated)
	return machine
}

func uploadFile(t *testing.T, staff *apptest.Client, name, content string) *apptest.Response {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	testserver.Must(t, form.WriteField("purpose", "update"))
	part, err := form.CreateFormFile("file", name)
	testserver.Must(t, err)
	_, err = io.WriteString(part, content)
	testserver.Must(t, err)
	testserver.Must(t, form.Close())
	return staff.With("Content-Type", form.FormDataContentType()).Do(http.MethodPost, "/imports", &body)
}

func TestAMachineImportsAFile(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	machine := stockThreeMugs(instance)
	prices := func(want ...string) { machine.Get("/admin/v1/prices?skus=A,B").Want(http.StatusOK, want...) }

	postImport(machine, "", gbkPrices).Want(http.StatusUnprocessableEntity, `"wrong_encoding"`)
	postImport(machine, "encoding=gbk", gbkPrices).Want(http.StatusUnprocessableEntity, `"price_column"`, "零售价, 批发价")
	postImport(machine, "encodeing=gbk", gbkPrices).Want(http.StatusUnprocessableEntity, "encodeing")
	chosen := "encoding=gbk&sku_column=A&price_column=" + url.QueryEscape("零售价")
	postImport(machine, chosen, gbkPrices).Want(http.StatusUnprocessableEntity, `"line":4`, "leading zeros")
	postImport(machine, "", "sku;price\nA;1,234").Want(http.StatusUnprocessableEntity, `"line":2`, `"ambiguous_price"`)
	chosen += "&number_format=comma&skip_errors=true"
	postImport(machine, chosen+"&dry_run=true", gbkPrices).Want(http.StatusOK, `"11.50"`, `"unread_columns":["批发价"]`)
	prices(`"sku":"A","price":"10.00"`)

	keyed := machine.With("Idempotency-Key", "monday")
	first := postImport(keyed, chosen, gbkPrices).Want(http.StatusCreated, `"total":2`).Header.Get("Location")
	if again := postImport(keyed, chosen, gbkPrices).Want(http.StatusCreated).Header.Get("Location"); again != first {
		t.Errorf("the same request made %s and then %s", first, again)
	}
	postImport(keyed, chosen, gbkPrices+"A;9;9").Want(http.StatusUnprocessableEntity, "idempotency_key_reused")
	prices(`"sku":"A","price":"11.50"`, `"sku":"B","price":"12.00"`)

	postImport(machine, "ends_at="+time.Now().Add(time.Hour).UTC().Format(time.RFC3339), "A,9").Want(http.StatusCreated)
	prices(`"price":"9.00","regular_price":"11.50"`)
}

func TestAnUploadOverTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	token := instance.Machine(access.Editor).Header.Get("Authorization")
	for _, path := range []string{"/admin/v1/imports", "/imports"} {
		// Only the headers are sent, so an answer proves that no body was awaited.
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(instance.ConsoleURL(), "http://"))
		testserver.Must(t, err)
		testserver.Must(t, conn.SetDeadline(time.Now().Add(testserver.Patience)))
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: shop\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n", path, token, sheet.MaxUploadBytes+1<<20)
		status, err := bufio.NewReader(conn).ReadString('\n')
		if !strings.Contains(status, " 413 ") {
			t.Errorf("%s answered %q (%v)", path, status, err)
		}
		testserver.Must(t, conn.Close())
	}
}

func TestEachStepOfAnImportMayReachAnotherInstance(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t)
	first, second := site.Start(), site.Start()
	stockThreeMugs(first)
	here, there := first.Staff(access.Editor), second.Staff(access.Editor)

	uploadFile(t, here, "empty.csv", "").Want(http.StatusUnprocessableEntity, "The file is empty.")
	old := uploadFile(t, here, "old.xls", "\xd0\xcf\x11\xe0").Want(http.StatusSeeOther).Header.Get("Location")
	there.Get(old).Want(http.StatusOK, "save it as .xlsx")

	commas := uploadFile(t, here, "commas.csv", "sku;price\nA;11,5\n").Want(http.StatusSeeOther).Header.Get("Location")
	there.Get(commas).Want(http.StatusOK, `value="comma" selected`, "11.5")

	page := uploadFile(t, here, "<b>.csv", gbkPrices).Want(http.StatusSeeOther).Header.Get("Location")
	there.Get(page).Want(http.StatusOK, "&lt;b&gt;.csv", "Choose the encoding")
	form := url.Values{"encoding": {"gbk"}, "number_format": {"comma"}, "note": {"May's prices"}}
	there.PostForm(page, form).Want(http.StatusUnprocessableEntity, "Several columns hold prices", "May's prices")
	form.Set("price_column", "#3")
	replaced := there.PostForm(page, form).Want(http.StatusSeeOther).Header.Get("Location")
	form.Set("price_column", "#2")
	draft := here.PostForm(page, form).Want(http.StatusSeeOther).Header.Get("Location")
	first.Machine(access.Viewer).Get("/admin/v1"+replaced).Want(http.StatusOK, `"discarded"`)

	back := there.Get("/imports/of-batch/" + path.Base(draft)).Want(http.StatusSeeOther).Header.Get("Location")
	there.Get(back).Want(http.StatusOK, "11.5", "May's prices")
	there.Get("/exports"+draft+"/problems").Want(http.StatusOK, "Line,Problem,货号,零售价,批发价\n4,", ",17,13,8\n")
	there.Get("/exports"+draft).Want(http.StatusOK, "10.00,11.50,1,\n")
}

func TestColumnsCanBeChangedAfterAConflict(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	machine, editor := stockThreeMugs(instance), instance.Staff(access.Editor)
	page := uploadFile(t, editor, "may.csv", "sku,stock,price\nA,7,11\nZ,8,12\n").Want(http.StatusSeeOther).Header.Get("Location")
	editor.Get(page).Want(http.StatusOK, "Columns not read: stock")
	form := url.Values{"note": {"May"}, "once": {"a"}}
	draft := editor.PostForm(page, form).Want(http.StatusSeeOther).Header.Get("Location")
	if twice := editor.PostForm(page, form).Want(http.StatusSeeOther).Header.Get("Location"); twice != draft {
		t.Errorf("a double click made %s and %s", draft, twice)
	}
	postImport(machine, "", "A,10.50").Want(http.StatusCreated)
	again := editor.PostForm(draft+"/restage", url.Values{}).Want(http.StatusSeeOther).Header.Get("Location")

	editor.Get(again).Want(http.StatusOK, "Columns not read: stock", "/imports/of-batch/")
	editor.Get("/exports"+again+"/problems").Want(http.StatusOK, ",Z,8,12\n")
	back := editor.Get("/imports/of-batch/" + path.Base(again)).Want(http.StatusSeeOther).Header.Get("Location")
	editor.Get(back).Want(http.StatusOK, `value="May"`)
	editor.PostForm(page, url.Values{}).Want(http.StatusSeeOther)
	machine.Get("/admin/v1"+again).Want(http.StatusOK, `"discarded"`)
}

func TestAViewerExportsAFilter(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	machine, viewer := stockThreeMugs(instance), instance.Staff(access.Viewer)
	workbook := viewer.Get("/exports/products?format=xlsx&q=00").Want(http.StatusOK)
	if name := workbook.Header.Get("Content-Disposition"); !strings.HasPrefix(name, "attachment") || !strings.HasSuffix(name, ".xlsx") {
		t.Errorf("Content-Disposition: %s", name)
	}
	postImport(machine, "dry_run=true", workbook.Body).Want(http.StatusOK, `"total":0`, `"unchanged":1`)
	for query, want := range map[string]string{"ids=3,1,3&q=B": "A 0017", "except=1": "B 0017"} {
		var skus []string
		for line := range strings.Lines(viewer.Get("/exports/products?" + query).Want(http.StatusOK).Body) {
			skus = append(skus, strings.Split(line, ",")[1])
		}
		if got := strings.Join(skus[1:], " "); got != want {
			t.Errorf("%s exported %s, want %s", query, got, want)
		}
	}
	viewer.Get("/exports/products?format=pdf").Want(http.StatusUnprocessableEntity, "csv or xlsx")
	viewer.Get("/exports/batches/99/problems").Want(http.StatusNotFound)
}
