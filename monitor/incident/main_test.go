package incident_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

func TestMain(m *testing.M) { testserver.Main(m) }

const consoleURL = "https://console.shop.example"

func alone(context.Context, string, time.Duration) bool { return true }

// startDesk runs an instance's Desk until stop is called or the test ends.
func startDesk(t testing.TB, db *database.DB, fallbackLease incident.Claim) (desk *incident.Desk, stop func()) {
	t.Helper()
	log := testserver.Logger(t)
	leases := joblease.New(db, log)
	leases.Term = 3 * time.Second
	desk = incident.NewDesk(incident.NewStore(db), leases, fallbackLease, incident.Config{
		Deployment: "shop-eu", ConsoleURL: consoleURL, Translations: &i18n.Catalog{}, Log: log,
		Prefix: "product:detail:", PollEvery: 200 * time.Millisecond,
	})
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { desk.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return desk, stop
}

func targetOf(to notifytest.Target) notify.Target {
	return notify.Target{Kind: notify.Kind(to.Kind), URL: to.URL, Secret: to.Secret, From: to.From, To: to.To}
}

func addChannel(t *testing.T, store *incident.Store, to notifytest.Target) int64 {
	t.Helper()
	target := targetOf(to)
	channel := incident.Channel{Name: target.String(), Target: target, MinSeverity: incident.Info, Lang: i18n.English}
	id, err := store.AddChannel(t.Context(), channel, "admin")
	testserver.Must(t, err)
	return id
}

func deletes(count int) incident.Report {
	report := incident.Report{Kind: incident.Delete, Count: int64(count)}
	for id := range count {
		report.Keys = append(report.Keys, fmt.Sprintf("product:detail:%d:v1", id+1))
	}
	return report
}

func list(t testing.TB, store *incident.Store, filter incident.Filter) []incident.Incident {
	t.Helper()
	incidents, err := store.List(t.Context(), filter)
	testserver.Must(t, err)
	return incidents
}

// awaitDeliveries waits until the log holds count lines, and returns them.
func awaitDeliveries(t *testing.T, store *incident.Store, count int) (log []incident.Delivery) {
	t.Helper()
	testserver.Eventually(t, "the delivery log", func() bool {
		log, _ = store.Deliveries(t.Context(), incident.DeliveryFilter{Limit: 100}) // the database may be starting
		return len(log) >= count
	})
	return log
}

// awaitClosed waits until no message is pending about any incident, so that what
// has been received by then is all there will be.
func awaitClosed(t *testing.T, store *incident.Store) {
	t.Helper()
	testserver.Eventually(t, "every incident to close", func() bool {
		for _, found := range list(t, store, incident.Filter{}) {
			if !found.Closed {
				return false
			}
		}
		return true
	})
}
