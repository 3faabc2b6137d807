package e2e

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/link"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

var storedMake = flag.Bool("stored.make", false, "write this schema's stored databases to "+storedDir)

// TestMakeStoredDatabases uses Shelflife until every table has rows, and dumps them.
func TestMakeStoredDatabases(t *testing.T) {
	if !*storedMake {
		t.Skip("it runs only with -stored.make")
	}
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		if site.Redis == nil {
			site.Redis = testserver.StartRedis(t)
			site.Flags = append(site.Flags, "--redis", site.Redis.URL())
		}
		instance := startWatched(t, site, "--ttl=2s", "--ttl-jitter=0s")
		said := testimony{Answers: map[string]any{}, Pages: map[string][]string{}}
		storePeople(t, instance, &said)
		storeCatalogue(t, instance, &said)
		storePlan(instance, &said)
		storeAlerts(t, instance, site.Redis, &said)
		storeSettings(instance, &said)
		storeLink(t, instance, &said)
		storeFields(instance, &said)
		said.check(t, instance)

		var dump string
		testserver.Eventually(t, "every table to have rows", func() bool {
			var empty []string
			if dump, empty = dumpOf(t, instance.DB()); len(empty) > 0 {
				t.Log("still empty:", empty)
				time.Sleep(time.Second)
			}
			return len(empty) == 0
		})
		var version int
		testserver.Must(t, instance.DB().Raw("SELECT MAX(version_id) FROM shelflife_migrations").Scan(&version).Error)
		file := filepath.Join(storedDir, fmt.Sprintf("%04d-%s.sql", version, instance.DB().Name()))
		document, err := json.MarshalIndent(said, "", " ")
		testserver.Must(t, err)
		testserver.Must(t, os.WriteFile(file, []byte(dump), 0o600))
		testserver.Must(t, os.WriteFile(testimonyOf(file), append(document, '\n'), 0o600))
	})
}

// record keeps the admin API's answer for each path.
func (said testimony) record(instance *apptest.Instance, paths ...string) {
	for _, path := range paths {
		answer := apptest.Decode[map[string]any](said.machine(instance).Get(path).Want(http.StatusOK))
		delete(answer, "visible") // which depends on the time of asking
		said.Answers[path] = answer
	}
}

func storePeople(t *testing.T, instance *apptest.Instance, said *testimony) {
	var err error
	said.Token, err = instance.Access().CreateToken(t.Context(), "admin", "erp", access.Admin)
	testserver.Must(t, err)
	said.Session, err = instance.Access().SignIn(t.Context(), access.Credentials{Name: "admin", Password: apptest.Password})
	testserver.Must(t, err)
	// A sign-in lasts a week, and this one must last for every later version.
	testserver.Must(t, instance.DB().Exec("UPDATE shelflife_sessions SET expires_at = ?", time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)).Error)

	testserver.Must(t, instance.Access().AddUser(t.Context(), "admin", "定价组", access.Viewer, apptest.Password))
	signIn(instance.Visitor(), "a wrong guess", "/").Want(http.StatusUnauthorized)
	_, err = instance.Access().SignOn(t.Context(), access.Identity{Issuer: "https://login.example", Subject: "7", Label: "mei", Role: access.Editor})
	testserver.Must(t, err)
	said.Pages["/users"] = []string{"定价组", "sso:mei"}
	said.Pages["/tokens"] = []string{"erp"}
}

func storeCatalogue(t *testing.T, instance *apptest.Instance, said *testimony) {
	// Plain SQL puts the first products in, so that batch 1 is an edit.
	testserver.Must(t, instance.DB().Exec(`INSERT INTO shelflife_products (id, sku, name, price, currency) VALUES
		(1, 'MUG-1', 'Mug', 1000, 'CNY'), (2, 'TEA-2', 'Teapot', 9000, 'CNY'), (3, '0017', '杯', 1000, 'CNY'), (4, 'A', 'Cup', 1000, 'CNY')`).Error)
	machine, editor := said.machine(instance), instance.Staff(access.Editor)
	machine.With("Idempotency-Key", firstKey).PostJSON("/admin/v1/batches", firstBatch).Want(http.StatusCreated)
	for _, request := range [][2]string{
		{"/products", `{"id": 5, "sku": "Köln'\\5", "name": "茶碗 🍵", "description": "Two\nlines; it's <b>plain</b>", "price": "1200", "currency": "JPY",
			"floor_price": "800", "campaign_tag": "新年", "weight": 7, "flash_sale": true, "attributes": {"images": ["a.jpg"], "size": {"cm": 12.5}}}`},
		{"/batches", `{"items": [{"id": 5, "status": "withdrawn"}, {"id": 99, "price": "1"}], "skip_errors": true, "publish_now": true, "note": "A mistake"}`},
		{"/batches/3/undo", ``},
		{"/batches", `{"items": [{"id": 3, "price": "8.80", "flash_sale": true}], "starts_at": "2025-01-01 00:00", "note": "Until further notice"}`},
		{"/batches", fmt.Sprintf(`{"items": [{"id": 5, "price": "999"}], "starts_at": "%d-01-01 00:00", "note": "Called off"}`, time.Now().Year()+2)},
		{"/sales/6/end", ``},
	} {
		machine.PostJSON("/admin/v1"+request[0], request[1]).Want(http.StatusCreated)
	}
	upload := uploadFile(t, editor, "供应商.csv", "\xbb\xf5\xba\xc5;\xc1\xe3\xca\xdb\xbc\xdb\r\nA;11,5\r\n").Want(http.StatusSeeOther).Header.Get("Location")
	editor.PostForm(upload, url.Values{"encoding": {"gbk"}, "number_format": {"comma"}, "note": {"May's prices"}}).Want(http.StatusSeeOther)

	// Past its ceiling a batch changes no more, not even for the failover below.
	for id := int64(1); id <= 7; id++ {
		awaitProgress(t, instance, id, "the ceiling", func(p publish.Progress) bool { return p.Done() && p.Now.After(p.Ceiling) })
	}
	instance.Publisher().Distrust(publish.RedisFailedOver)

	for id := 1; id <= 8; id++ {
		said.record(instance, fmt.Sprint("/admin/v1/batches/", id), fmt.Sprint("/admin/v1/batches/", id, "/rows"))
	}
	for id := 1; id <= 5; id++ {
		said.record(instance, fmt.Sprint("/admin/v1/products/", id))
	}
	said.record(instance, "/admin/v1/prices?ids=1,2,3,4,5")
	said.Pages["/products"] = []string{"茶碗 🍵", "0017"}
	said.Pages["/products/5/history"] = []string{"A mistake"}
	said.Pages["/batches/3"] = []string{"A mistake"}
	said.Pages["/sales/5"] = []string{"Until further notice", "8.80"}
	said.Pages["/sales/6"] = []string{"Called off"}
	said.Pages[pendingDraft] = []string{"May's prices", "11.50"}
	said.Pages["/imports/1?encoding=gbk"] = []string{"供应商.csv", "零售价", "11,5"}
	said.Pages["/audit?area=products"] = []string{"Winter prices", "token:erp"}
}

func storeAlerts(t *testing.T, instance *apptest.Instance, redis *testserver.Redis, said *testimony) {
	ctx, store, receiver := t.Context(), instance.Incidents(), notifytest.StartHTTP(t, notify.Webhook)
	target := notify.Target{Kind: notify.Webhook, URL: receiver.Target.URL, Secret: receiver.Target.Secret}
	channel := incident.Channel{Name: "值班 on call", Target: target, MinSeverity: incident.Warning, Lang: "zh"}
	var err error
	channel.ID, err = store.AddChannel(ctx, channel, "admin")
	testserver.Must(t, err)

	instance.Price(1)
	testserver.Must(t, redis.Client.Del(ctx, entryKey(1)).Err())
	id := awaitIncident(t, said.machine(instance), "kind=delete", func(incident.Summary) bool { return true })[0].ID
	receiver.Await(t, 1)
	testserver.Must(t, store.Acknowledge(ctx, id, "editor"))
	testserver.Must(t, store.Resolve(ctx, id, "admin"))
	testserver.Eventually(t, "both messages to be logged", func() bool {
		log, err := store.Deliveries(ctx, incident.DeliveryFilter{IncidentID: id, Limit: 2})
		return err == nil && len(log) == 2
	})
	testserver.Must(t, store.Silence(ctx, incident.Eviction, time.Hour, "admin"))
	channel.Paused = true // since its receiver ends with this test
	testserver.Must(t, store.UpdateChannel(ctx, channel, "admin"))

	said.record(instance, fmt.Sprint("/admin/v1/incidents/", id))
	said.Pages[fmt.Sprint("/incidents/", id)] = []string{entryKey(1), channel.Name}
	said.Pages["/channels/1"] = []string{channel.Name}
}

func storeSettings(instance *apptest.Instance, said *testimony) {
	form := url.Values{"revision": {"0"}, "once": {"stored"}}
	for field, value := range instance.Settings().Current().Form() {
		form.Set(field, value)
	}
	form.Set("ttl", "97")
	form.Set("time_zone", "Asia/Shanghai")
	said.staff(instance).PostForm("/settings", form).Want(http.StatusSeeOther)
	said.Pages["/settings"] = []string{`value="97"`, `value="Asia/Shanghai"`}
}

// storeLink links a table that agrees with every product, and has one faulty row more.
func storeLink(t *testing.T, instance *apptest.Instance, said *testimony) {
	shop := testserver.MariaDBURL(t)
	table := apptest.NewShopTable(t, shop, 6)
	table.Exec("UPDATE goods SET price_fen = NULL, brand = NULL")
	table.Exec("ALTER TABLE goods ADD price TEXT, ADD currency TEXT")
	for id := int64(1); id <= 5; id++ {
		p, err := instance.Products().Get(t.Context(), id)
		testserver.Must(t, err)
		table.Exec("UPDATE goods SET sku = ?, title = ?, price = ?, currency = ? WHERE id = ?", p.SKU, p.Name, p.PriceText(), string(p.Currency), id)
	}
	testserver.Must(t, os.WriteFile(table.LinkFile, fmt.Appendf(nil, `database = %q
		read = "SELECT id, sku, title AS name, price, currency, brand AS 'attributes.brand' FROM goods"
		edited_here = ["sku", "name", "price", "currency"]`, shop), 0o600))
	l, err := link.Open(table.LinkFile)
	testserver.Must(t, err)
	defer l.Close()
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { l.Run(ctx, instance.Link(), testserver.Logger(t)) })
	awaitLink(t, instance, "the first comparison", hasCompared)
	stop()
	running.Wait()
	// Paused, it is no incident that nothing runs it.
	testserver.Must(t, instance.Link().Pause(t.Context(), "admin"))
	said.Pages["/link"] = []string{"G-6", "attributes.brand"}
}
