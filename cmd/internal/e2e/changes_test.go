package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/web/openapi"
)

type feedItem struct {
	ID           int64
	Price, Cause string
	BatchID      int64 `json:"batch_id"`
}

type feedPage struct {
	Items []feedItem
	Next  string
}

func readFeed(client *apptest.Client, query string) feedPage {
	return apptest.Decode[feedPage](client.Get("/admin/v1/changes?" + query).Want(http.StatusOK))
}

func setFirstPrice(erp *apptest.Client, price int) {
	erp.PostJSON("/admin/v1/batches", fmt.Sprintf(`{"items": [{"id": 1, "price": "%d"}], "confirm": true}`, price)).Want(http.StatusCreated)
}

func TestTheFeedDescribesAChangeAndRefusesBadRequests(t *testing.T) {
	t.Parallel()
	shop := apptest.Embedded(t).Seed(2).Start()
	erp, follower := shop.Machine(access.Editor), shop.Machine(access.Viewer)
	setFirstPrice(erp, 20)
	now := readFeed(follower, "after=now&wait=60s")
	if page := readFeed(follower, "wait=10ms&after="+now.Next); len(now.Items) != 0 || len(page.Items) != 0 || page.Next == "" {
		t.Fatalf("with no change the feed gives %+v and then %+v", now, page)
	}

	ends := time.Now().Add(time.Hour).Format(time.RFC3339)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 1, "price": "15"}], "ends_at": "`+ends+`"}`).Want(http.StatusCreated)
	follower.Get("/admin/v1/changes?limit=1&after="+now.Next).Want(http.StatusOK,
		`{"items":[{"id":1,"sku":"MUG-0001","version":3,"price":"15.00","regular_price":"20.00","currency":"CNY","status":"on_sale","batch_id":2,"cause":"batch.applied"}],"next":"`)

	for query, code := range map[string]string{
		"after=7": "bad_cursor", "limit=0": "bad_limit", "limit=1001": "bad_limit", "wait=30": "bad_wait", "wait=61s": "bad_wait", "wait=-1s": "bad_wait",
	} {
		follower.Get("/admin/v1/changes?"+query).Want(http.StatusBadRequest, code)
	}
	follower.Get("/admin/v1/changes?cursor="+now.Next).Want(http.StatusUnprocessableEntity, "unknown_field")
	elsewhere := apptest.Embedded(t).Seed(2).Start().Machine(access.Editor)
	setFirstPrice(elsewhere, 20)
	elsewhere.Get("/admin/v1/changes?wait=60s&after="+now.Next).Want(http.StatusConflict, "cursor_unknown")
}

func TestWaitersAreBoundedAndAnsweredAtAChangeOrAShutdown(t *testing.T) {
	t.Parallel()
	const maxWaiters = 100
	site := apptest.Production(t).Seed(1)
	writer, shop := site.Start().Machine(access.Editor), site.Start()
	follower := shop.Machine(access.Viewer)
	// wantAnswers fills every slot, as the one refusal shows, and then acts.
	wantAnswers := func(act func(), text string) {
		t.Helper()
		path := "/admin/v1/changes?wait=60s&after=" + readFeed(follower, "after=now").Next
		answers := make(chan *apptest.Response, maxWaiters+1)
		for range cap(answers) {
			go func() { answers <- follower.Get(path) }()
		}
		(<-answers).Want(http.StatusTooManyRequests, "too_many_waiters")
		readFeed(follower, "")
		act()
		for range maxWaiters {
			(<-answers).Want(http.StatusOK, text)
		}
	}
	wantAnswers(func() { setFirstPrice(writer, 20) }, `"price":"20.00"`)
	wantAnswers(shop.Stop, `"items":[]`)
}

func TestTheFeedHasTheBatchesThatTheFirstReleaseStored(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		dump := "0081-mysql.sql"
		if site.Redis == nil {
			dump = "0081-sqlite.sql"
		}
		db := loadDump(t, site.Database, filepath.Join(storedDir, dump))
		var want, got []string
		rows := db.Raw(`SELECT CONCAT(b.id, ' ', r.product_id) FROM shelflife_batches b JOIN shelflife_batch_rows r ON r.batch_id = b.id
			WHERE b.state IN ('applied', 'visible') AND r.outcome IN ('changed', 'created') ORDER BY b.id, r.seq`).Scan(&want)
		if rows.Error != nil || len(want) == 0 {
			t.Fatalf("the dump has the changes %q, %v", want, rows.Error)
		}
		for _, item := range readFeed(site.Start().Machine(access.Viewer), "wait=30s").Items {
			if item.Cause == "batch.applied" {
				got = append(got, fmt.Sprint(item.BatchID, " ", item.ID))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the feed has the batches and products %q, want %q", got, want)
		}
	})
}

func TestAWebhookAsksForEventsAndFindsTheirProductsInTheFeed(t *testing.T) {
	t.Parallel()
	shop := quickly(apptest.Embedded(t)).Seed(2).Start()
	erp, receiver := shop.Machine(access.Editor), notifytest.StartHTTP(t, notify.Webhook)
	setFirstPrice(erp, 20)
	b := shop.Browse(access.Admin, i18n.English)
	b.Visit("/channels/new?kind=webhook")
	b.Type("[name=name]", "ERP")
	b.Type("[name=url]", receiver.Target.URL)
	b.Type("[name=secret]", receiver.Target.Secret)
	b.Click(`[name="sale.started"]`)
	b.Click(`[name="sale.ended"]`)
	b.Follow("#channel .primary")
	b.See("td", "sale.started, sale.ended")

	ends := time.Now().Add(time.Hour).Format(time.RFC3339)
	erp.PostJSON("/admin/v1/batches", `{"items": [{"id": 2, "price": "5"}], "confirm": true, "ends_at": "`+ends+`"}`).Want(http.StatusCreated)
	wantEvent(t, erp, receiver.Await(t, 1)[0], "sale.started", feedItem{ID: 2, Price: "5.00", Cause: "sale.started", BatchID: 2})
	erp.PostJSON("/admin/v1/sales/2/end", "").Want(http.StatusCreated)
	regular := apptest.Decode[feedItem](erp.Get("/admin/v1/products/2")).Price
	wantEvent(t, erp, receiver.Await(t, 2)[1], "sale.ended", feedItem{ID: 2, Price: regular, Cause: "batch.applied", BatchID: 3})

	b.Visit("/channels/1")
	b.Wait(`[...document.querySelectorAll("fieldset :checked")].map((box) => box.name).join() === "sale.started,sale.ended"`)
	b.See("#deliveries", "A sale started")
	b.Inspect("channel-events")
}

// wantEvent checks an event of sale 2, and the first item at its cursor.
func wantEvent(t *testing.T, follower *apptest.Client, message notifytest.Message, kind string, first feedItem) {
	t.Helper()
	var event struct {
		Type, Link string
		Data       struct {
			SaleID   int `json:"sale_id"`
			Products int
			Cursor   string
		}
	}
	testserver.Must(t, json.Unmarshal([]byte(message.Raw), &event))
	document := loadContract(t, follower.Get(openapi.AdminPath), follower).document
	schema := document.Components.Schemas["Event"].Value
	forbidUndocumented(schema)
	var body map[string]any
	testserver.Must(t, json.Unmarshal([]byte(message.Raw), &body))
	testserver.Must(t, schema.VisitJSON(body))
	if event.Type != kind || event.Data.SaleID != 2 || event.Data.Products != 1 || !strings.HasSuffix(event.Link, "/sales/2") {
		t.Errorf("got %s, want %s", message.Raw, kind)
	}
	if page := readFeed(follower, "limit=1&after="+event.Data.Cursor); !slices.Equal(page.Items, []feedItem{first}) {
		t.Errorf("the cursor of %s leads to %+v, want %+v", kind, page.Items, first)
	}
}

// BenchmarkEditToFeed times an edit, from its request to one instance until a
// follower who waits at another has it.
func BenchmarkEditToFeed(b *testing.B) {
	site := apptest.ProductionOn(b, testserver.StartDurableMariaDB(b).NewDatabase(b)).Seed(1)
	erp, follower := site.Start().Machine(access.Editor), site.Start().Machine(access.Viewer)
	page := readFeed(follower, "after=now")

	var delays []time.Duration
	for b.Loop() {
		var following sync.WaitGroup
		var arrivedAt time.Time
		following.Go(func() { page, arrivedAt = readFeed(follower, "wait=30s&after="+page.Next), time.Now() })
		// Steps of 37 ms spread the edits over the instance's polling cycle.
		time.Sleep(time.Duration(20+len(delays)*37%100) * time.Millisecond)
		price, sent := 1000+len(delays), time.Now()
		setFirstPrice(erp, price)
		following.Wait()
		if len(page.Items) != 1 || page.Items[0].Price != fmt.Sprint(price, ".00") {
			b.Fatalf("the feed gave %+v for the price %d", page, price)
		}
		delays = append(delays, arrivedAt.Sub(sent))
	}
	slices.Sort(delays)
	b.ReportMetric(float64(delays[len(delays)/2].Milliseconds()), "median-ms")
	b.ReportMetric(float64(delays[len(delays)-1].Milliseconds()), "worst-ms")
}
