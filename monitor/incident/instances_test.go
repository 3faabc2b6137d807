package incident_test

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

// wantStatuses checks the word in brackets that starts each message.
func wantStatuses(t *testing.T, receiver *notifytest.Receiver, want ...string) {
	t.Helper()
	var got []string
	for _, message := range receiver.Messages() {
		status, _, _ := strings.Cut(message.Text[1:], "]")
		got = append(got, status)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestThreeInstancesMakeOneIncidentAndOneMessage(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store, receiver := incident.NewStore(db), notifytest.StartHTTP(t, notify.Slack)
		addChannel(t, store, receiver.Target)
		var desks []*incident.Desk
		for range 3 {
			desk, _ := startDesk(t, db, alone)
			desks = append(desks, desk)
		}
		var watchers sync.WaitGroup
		for _, desk := range desks {
			watchers.Go(func() {
				for range 1000 {
					desk.Report(deletes(10))
				}
			})
		}
		watchers.Wait()
		testserver.Eventually(t, "every instance's count", func() bool {
			found := list(t, store, incident.Filter{})
			return len(found) > 0 && len(found[0].Witnesses) == 3 && found[0].Count >= 10_000
		})
		receiver.Await(t, 1)
		testserver.Must(t, store.Resolve(t.Context(), 1, "admin"))
		awaitClosed(t, store)

		if found := list(t, store, incident.Filter{}); len(found) != 1 || found[0].Count != 10_000 {
			t.Errorf("got %+v", found)
		}
		wantStatuses(t, receiver, "Critical", "Recovered")
	})
}

func TestAnotherInstanceSendsWhatADeadReceiverMissed(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store, receiver := incident.NewStore(db), notifytest.StartHTTP(t, notify.Webhook)
		addChannel(t, store, receiver.Target)
		receiver.SetMood(notifytest.Broken)
		first, stop := startDesk(t, db, alone)
		first.Report(deletes(1))
		failed := awaitDeliveries(t, store, 1)[0]
		if failed.Error != "HTTP 502 Bad Gateway" || failed.IncidentID != 1 {
			t.Errorf("logged %+v", failed)
		}
		stop()
		testserver.Must(t, store.Resolve(t.Context(), 1, "admin"))

		receiver.SetMood(notifytest.Accepting)
		startDesk(t, db, alone)
		awaitClosed(t, store)
		wantStatuses(t, receiver, "Critical", "Recovered")
		if id := receiver.Messages()[0].ID; id != failed.MessageID {
			t.Errorf("sent again as %s, first as %s", id, failed.MessageID)
		}
		if log := awaitDeliveries(t, store, 2); len(log) != 2 || log[1].Error != "" || log[1].Attempts < 2 {
			t.Errorf("logged %+v", log)
		}
	})
}

func TestADeadDatabaseSilencesNothing(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(testserver.MariaDBURL(t))
	testserver.Must(t, err)
	network := testserver.StartProxy(t, address.Host)
	address.Host = network.Addr
	db := testserver.OpenDatabase(t, database.Config{URL: address.String()})
	store, receiver := incident.NewStore(db), notifytest.StartHTTP(t, notify.Slack)
	addChannel(t, store, receiver.Target)

	var winner atomic.Pointer[string]
	firstComer := func(_ context.Context, holder string, _ time.Duration) bool {
		winner.CompareAndSwap(nil, &holder)
		return *winner.Load() == holder
	}
	a, _ := startDesk(t, db, firstComer)
	b, _ := startDesk(t, db, firstComer)
	both := func(do func(*incident.Desk)) { do(a); do(b) }

	// The deletes are stored, and then take the database down before anyone is told.
	receiver.SetMood(notifytest.Broken)
	both(func(d *incident.Desk) { d.Report(deletes(5)) })
	both(func(d *incident.Desk) {
		testserver.Eventually(t, "the deletes to be stored", func() bool { return d.Active()[0].ID != 0 })
	})
	network.Cut()
	both(func(d *incident.Desk) {
		d.Report(deletes(2))
		d.Begin(incident.Report{Kind: incident.Unavailable, Scope: incident.ScopeDatabase})
	})
	_, stopLatecomer := startDesk(t, db, func(context.Context, string, time.Duration) bool {
		t.Error("an instance that knows no channel asked to lead")
		return false
	})
	testserver.Eventually(t, "a leader", func() bool { return winner.Load() != nil })
	receiver.SetMood(notifytest.Accepting)
	messages := receiver.Await(t, 2)
	for _, want := range []string{"7 cache entries were deleted", "The database does not answer"} {
		if !slices.ContainsFunc(messages, func(m notifytest.Message) bool { return strings.Contains(m.Text, want) }) {
			t.Errorf("%q is in none of %+v", want, messages)
		}
	}

	stopLatecomer()
	network.Mend(t)
	both(func(d *incident.Desk) { d.End(incident.Unavailable, incident.ScopeDatabase) })
	awaitDeliveries(t, store, 3)
	testserver.Must(t, store.Resolve(t.Context(), 1, "admin"))
	awaitClosed(t, store)
	wantStatuses(t, receiver, "Critical", "Critical", "Recovered", "Recovered")
	if found := list(t, store, incident.Filter{}); len(found) != 2 || found[0].Count != 1 || found[1].Count != 7 {
		t.Errorf("stored %+v", found)
	}
}
