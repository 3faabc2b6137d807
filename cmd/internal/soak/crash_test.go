package soak

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

func TestAKillDuringALargeBatchLeavesAllOfItOrNone(t *testing.T) {
	t.Parallel()
	const size, firstChunk = 5100, `"progress":5000`
	site := apptest.Production(t).Seed(size)
	db, server := testserver.OpenDatabase(t, site.Database), startInstance(t, site)
	erp := server.admin.With("Idempotency-Key", "reprice")
	reprice := change{price: 7}
	for id := range int64(size) {
		reprice.ids = append(reprice.ids, id+1)
	}
	wantRepriced := func(want int64) {
		t.Helper()
		var touched, repriced int64
		testserver.Must(t, db.Model(&catalog.Product{}).Where("version <> 1 OR price = 700").Count(&touched).Error)
		testserver.Must(t, db.Model(&catalog.Product{}).Where("version = 2 AND price = 700").Count(&repriced).Error)
		if touched != want || repriced != want {
			t.Fatalf("%d products were touched and %d repriced, want %d", touched, repriced, want)
		}
	}
	awaitBatch := func(text string) {
		t.Helper()
		testserver.Eventually(t, text, func() bool { return strings.Contains(erp.Get("/admin/v1/batches/1").Body, text) })
	}

	// A lock on the last product stops the apply when most of its writes are done.
	unlock := testserver.LockProduct(t, db, size)
	go call(http.MethodPost, server.consoleURL+"/admin/v1/batches", erp.Header, reprice.request(false))
	awaitBatch(firstChunk)
	server.Kill()
	unlock()
	wantRepriced(0)

	// Ageing the batch's heartbeat spares the test the 15 s for which it is believed.
	testserver.Must(t, db.Model(&batch.Batch{ID: 1}).Update("touched_at", db.Now().Add(-time.Minute)).Error)
	server.start()
	awaitBatch(`"batch_interrupted"`)
	wantRepriced(0)

	erp.PostJSON("/admin/v1/batches", reprice.request(false))
	awaitBatch(`"applied_at"`)
	server.Kill()
	wantRepriced(size)
}

func TestAKillBetweenAnIncidentAndItsDeliveryLosesNoMessage(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	onCall := addChannel(t, site)
	onCall.SetMood(notifytest.Broken) // which holds the message between the two
	incidents := incident.NewStore(testserver.OpenDatabase(t, site.Database))

	server := startInstance(t, site)
	server.WaitFor(t, func() bool { return server.metrics().value("shelflife_watcher_last_proof_timestamp_seconds") > 0 })
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), entryKey(1), "entry", time.Minute).Err())
	testserver.Must(t, site.Redis.Client.Del(t.Context(), entryKey(1)).Err())
	server.WaitFor(t, func() bool {
		stored, err := incidents.List(t.Context(), incident.Filter{Kind: incident.Delete, Limit: 1})
		return err == nil && len(stored) == 1
	})
	server.Kill()

	onCall.SetMood(notifytest.Accepting)
	server.start()
	if message := onCall.Await(t, 1)[0]; !strings.Contains(message.Raw, entryKey(1)) {
		t.Errorf("the channel got %s", message.Raw)
	}
}
