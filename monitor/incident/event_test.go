package incident_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

// An eventLog numbers its events from 1, as their batches and their cursors.
type eventLog struct {
	mu     sync.Mutex
	events []incident.Event
}

func (l *eventLog) add(types ...incident.EventType) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, kind := range types {
		n := len(l.events) + 1
		l.events = append(l.events, incident.Event{Type: kind, BatchID: int64(n), Next: strconv.Itoa(n)})
	}
}

func (l *eventLog) Head(context.Context) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strconv.Itoa(len(l.events)), nil
}

func (l *eventLog) After(_ context.Context, cursor string, limit int) ([]incident.Event, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, err := strconv.Atoi(cursor)
	return slices.Clone(l.events[n:min(n+limit, len(l.events))]), err
}

// eventSite is a database and a log of events, which instances share.
type eventSite struct {
	t     *testing.T
	db    *database.DB
	store *incident.Store
	log   eventLog
}

func newEventSite(t *testing.T, db *database.DB) *eventSite {
	s := &eventSite{t: t, db: db, store: incident.NewStore(db)}
	s.store.UseEvents(&s.log)
	return s
}

func (s *eventSite) startInstance() (stop func()) {
	log := testserver.Logger(s.t)
	leases := joblease.New(s.db, log)
	leases.Term = 3 * time.Second
	desk := incident.NewDesk(s.store, leases, alone, incident.Config{Translations: &i18n.Catalog{}, Log: log, PollEvery: 200 * time.Millisecond})
	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	running.Go(func() { desk.Run(ctx) })
	running.Go(func() { desk.RunEvents(ctx) })
	stop = func() { cancel(); running.Wait() }
	s.t.Cleanup(stop)
	return stop
}

func (s *eventSite) addWebhook(events incident.Subscription) (*notifytest.Receiver, incident.Channel) {
	receiver := notifytest.StartHTTP(s.t, notify.Webhook)
	target := targetOf(receiver.Target)
	channel := incident.Channel{Name: target.String(), Target: target, MinSeverity: incident.Info, Lang: i18n.English, Events: events}
	var err error
	channel.ID, err = s.store.AddChannel(s.t.Context(), channel, "admin")
	testserver.Must(s.t, err)
	return receiver, channel
}

// awaitCursor waits until a channel has been sent all that it is to get, so far.
func (s *eventSite) awaitCursor(channel incident.Channel, cursor string) {
	s.t.Helper()
	testserver.Eventually(s.t, "cursor "+cursor, func() bool {
		saved, err := s.store.Channel(s.t.Context(), channel.ID)
		return err == nil && saved.EventCursor == cursor
	})
}

func wantEvents(t *testing.T, receiver *notifytest.Receiver, want ...string) {
	t.Helper()
	var got []string
	for _, message := range receiver.Messages() {
		var body struct {
			Type string
			Data incident.Event
		}
		testserver.Must(t, json.Unmarshal([]byte(message.Raw), &body))
		got = append(got, fmt.Sprint(body.Type, " ", body.Data.BatchID))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the receiver got %q, want %q", got, want)
	}
}

func TestAChannelGetsOnlyTheEventsThatItAskedForSinceItAsked(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s := newEventSite(t, db)
		s.log.add(incident.SaleStarted)
		old, oldChannel := s.addWebhook("")
		sales, salesChannel := s.addWebhook("sale.started sale.ended")
		s.startInstance()
		s.startInstance()

		s.log.add(incident.SaleStarted)
		s.log.add(slices.Repeat([]incident.EventType{incident.BatchApplied}, 250)...)
		s.log.add(incident.SaleEnded, incident.BatchVisible)
		s.awaitCursor(salesChannel, "254")
		wantEvents(t, sales, "sale.started 2", "sale.ended 253")

		oldChannel.Events = "batch.visible"
		testserver.Must(t, s.store.UpdateChannel(t.Context(), oldChannel, "admin"))
		s.log.add(incident.BatchVisible)
		s.awaitCursor(oldChannel, "255")
		wantEvents(t, old, "batch.visible 255")
	})
}

func TestEventsWaitForAReceiverThatIsDownOrPaused(t *testing.T) {
	t.Parallel()
	s := newEventSite(t, testserver.SQLite(t))
	down, downChannel := s.addWebhook("batch.applied")
	paused, pausedChannel := s.addWebhook("batch.applied")
	up, upChannel := s.addWebhook("batch.applied")
	down.SetMood(notifytest.Broken)
	pausedChannel.Paused = true
	testserver.Must(t, s.store.UpdateChannel(t.Context(), pausedChannel, "admin"))

	stop := s.startInstance()
	s.log.add(incident.BatchApplied, incident.BatchApplied)
	s.awaitCursor(upChannel, "2")
	awaitDeliveries(t, s.store, 3)
	stop()
	wantEvents(t, paused)

	down.SetMood(notifytest.Accepting)
	pausedChannel.Paused = false
	testserver.Must(t, s.store.UpdateChannel(t.Context(), pausedChannel, "admin"))
	s.startInstance()
	s.awaitCursor(downChannel, "2")
	s.awaitCursor(pausedChannel, "2")
	for _, receiver := range []*notifytest.Receiver{down, paused, up} {
		wantEvents(t, receiver, "batch.applied 1", "batch.applied 2")
	}
	// Its attempts share a line, so they had the same message id.
	log, err := s.store.Deliveries(t.Context(), incident.DeliveryFilter{ChannelID: downChannel.ID, Limit: 10})
	if err != nil || len(log) != 2 || log[1].Attempts < 2 || log[1].Error != "" {
		t.Errorf("the delivery log is %+v, %v", log, err)
	}
}

func TestOnlyAWebhookTakesEventsAndOnlyKnownOnes(t *testing.T) {
	t.Parallel()
	s := newEventSite(t, testserver.SQLite(t))
	for kind, events := range map[notify.Kind]incident.Subscription{notify.Slack: "batch.applied", notify.Webhook: "batch.applied sale.over"} {
		channel := incident.Channel{
			Name: "erp", Target: notify.Target{Kind: kind, URL: "https://erp.example"}, MinSeverity: incident.Info, Lang: i18n.English, Events: events,
		}
		_, err := s.store.AddChannel(t.Context(), channel, "admin")
		if problems := problem.All(err); len(problems) != 1 || problems[0].Field != "events" {
			t.Errorf("%s with %q gives %v", kind, events, err)
		}
	}
}
