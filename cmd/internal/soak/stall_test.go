package soak

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

func addChannel(t *testing.T, site *apptest.Site) *notifytest.Receiver {
	onCall := notifytest.StartHTTP(t, notify.Webhook)
	target := notify.Target{Kind: notify.Webhook, URL: onCall.Target.URL, Secret: onCall.Target.Secret}
	channel := incident.Channel{Name: "On call", Target: target, MinSeverity: incident.Warning, Lang: i18n.English}
	_, err := incident.NewStore(testserver.OpenDatabase(t, site.Database)).AddChannel(t.Context(), channel, "test")
	testserver.Must(t, err)
	return onCall
}

func awaitMessage(t *testing.T, onCall *notifytest.Receiver, text string) {
	t.Helper()
	testserver.Eventually(t, "a message with "+text, func() bool { return strings.Contains(fmt.Sprint(onCall.Messages()), text) })
}

// reprice edits one product, with publish now.
func (i *instance) reprice(id int64, to price) reply {
	edit := change{ids: []int64{id}, price: to}
	return call(http.MethodPost, i.consoleURL+"/admin/v1/batches", i.admin.Header, edit.request(true))
}

// The publisher is caught inside a transaction, with the first batch's promise locked.
func TestBatchesGoOnWhenThePublisherStalls(t *testing.T) {
	t.Parallel()
	for name, paused := range map[string]bool{"its connection goes silent": false, "its instance is paused": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := apptest.Production(t).Seed(2)
			db := testserver.OpenDatabase(t, site.Database)
			address, err := url.Parse(site.Database.URL)
			testserver.Must(t, err)
			trap := testserver.StartTrap(t, address.Host)
			address.Host = trap.Addr

			publisher := startInstance(t, site, "--db", address.String())
			publisher.WaitFor(t, func() bool {
				var leases int64
				return db.Table("shelflife_job_leases").Where("name = 'publish' AND holder <> ''").Count(&leases).Error == nil && leases == 1
			})
			other := startInstance(t, site)
			caught := trap.SilenceAfter("INSERT INTO `shelflife_promises`")
			other.reprice(1, 7)
			select {
			case <-caught:
			case <-time.After(testserver.Patience):
				t.Fatal("the publisher never wrote to the promise")
			}
			if paused {
				publisher.Freeze()
			}

			began := time.Now()
			other.reprice(2, 7)
			for _, id := range []string{"2", "1"} {
				testserver.Eventually(t, "the confirmation of batch "+id, func() bool {
					return apptest.Decode[batchAnswer](other.admin.Get("/admin/v1/batches/"+id).Want(http.StatusOK)).State == "visible"
				})
				t.Logf("batch %s was confirmed %v after the stall", id, time.Since(began).Round(100*time.Millisecond))
			}
		})
	}
}

func TestAJobThatStaysStalledIsAnIncident(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	db, onCall := testserver.OpenDatabase(t, site.Database), addChannel(t, site)
	// Ageing the stall spares the test the wait. Its holder keeps the job from this instance.
	testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases (name, holder, expires_at, stalled_at) VALUES ('publish', '2:other', ?, ?)",
		db.Now().Add(time.Hour), db.Now().Add(-time.Minute)).Error)
	server := startInstance(t, site)
	awaitMessage(t, onCall, "A background job makes no progress")

	testserver.Must(t, db.Exec("UPDATE shelflife_job_leases SET expires_at = ? WHERE name = 'publish'", db.Now()).Error)
	testserver.Eventually(t, "the incident to end", func() bool {
		return strings.Contains(server.admin.Get("/admin/v1/incidents?kind=unavailable").Body, `"state":"resolved"`)
	})
}

func TestADiskThatFillsUnderSQLite(t *testing.T) {
	t.Parallel()
	site := apptest.Embedded(t).Seed(1)
	db, onCall := testserver.OpenDatabase(t, site.Database), addChannel(t, site)
	server := newInstance(t, site)
	testserver.Must(t, db.Exec("PRAGMA wal_checkpoint(TRUNCATE)").Error)
	server.env = []string{fileSizeLimit + "=" + strconv.Itoa(2<<20)}
	server.start()

	var stored price
	failures := 0
	for next := price(1); failures < 5; next++ {
		got := server.reprice(1, next)
		testserver.Must(t, db.Raw("SELECT price / 100 FROM shelflife_products").Row().Scan(&stored))
		switch {
		case next > 200:
			t.Fatal("the disk never filled")
		case got.status == http.StatusCreated && stored == next:
		case got.status == http.StatusServiceUnavailable && stored != next:
			failures++
		default:
			t.Fatalf("price %d got %v, and the stored price is %d", next, got, stored)
		}
	}
	awaitMessage(t, onCall, "The database refuses writes")
	if got := call(http.MethodGet, server.apiURL+"/api/v1/products/1", nil, ""); got.status != http.StatusOK {
		t.Errorf("a customer got %v", got)
	}
}
