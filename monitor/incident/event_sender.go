package incident

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
)

const (
	eventsPerRead = 100
	// eventQueryTimeout bounds each use of the database, but not the sending between them.
	eventQueryTimeout = 5 * time.Second
)

// RunEvents sends channels the events that they ask for, while this instance is
// the leader and until ctx ends. The Store needs UseEvents.
func (d *Desk) RunEvents(ctx context.Context) {
	backend, ok := d.backend.(*databaseBackend)
	if !ok {
		return
	}
	s := &eventSender{desk: d, store: backend.store, isLeader: backend.hasLease.Load, notifiers: map[int64]*notifier{}}
	defer s.sending.Wait()
	rounds := loop.Loop{Name: "events", Every: d.config.timing().poll / 4, Timeout: eventQueryTimeout, Log: d.config.Log}
	rounds.Run(ctx, func(round context.Context) error {
		if !s.isLeader() || !d.hasSubscribers() {
			return nil
		}
		behind, err := s.store.channelsBehind(round)
		for _, channel := range behind {
			s.start(ctx, channel)
		}
		return err
	})
}

func (d *Desk) hasSubscribers() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.committed.channels, func(c Channel) bool { return c.Events != "" })
}

// An eventSender sends each channel its events in order, and stores the cursor
// after each. It has notifiers of its own, so that no alert waits behind events.
type eventSender struct {
	desk     *Desk
	store    *Store
	isLeader func() bool
	sending  sync.WaitGroup

	mu        sync.Mutex
	notifiers map[int64]*notifier
}

// start lets a channel catch up, unless it is doing so or is backing off.
func (s *eventSender) start(ctx context.Context, channel Channel) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := notifierOf(s.notifiers, channel)
	if n.busy || s.store.db.Now().Before(n.nextAt) {
		return
	}
	n.busy = true
	s.sending.Go(func() {
		progressed, err := s.catchUp(ctx, channel.ID)
		s.mu.Lock()
		defer s.mu.Unlock()
		if n.busy = false; progressed {
			n.failures = 0
		}
		if err != nil {
			n.nextAt = s.store.db.Now().Add(n.pauseAfter(err))
		}
	})
}

// catchUp goes on until the channel has every event, or something fails.
func (s *eventSender) catchUp(ctx context.Context, channelID int64) (progressed bool, err error) {
	for {
		channel, events, err := s.store.pendingEvents(ctx, channelID)
		if err != nil || len(events) == 0 {
			return progressed, s.report(ctx, channelID, err)
		}
		for i, event := range events {
			if !channel.Events.Has(event.Type) && i < len(events)-1 {
				continue // the next cursor that is stored passes it
			}
			if advanced, err := s.send(ctx, channel, event); !advanced {
				return progressed, err
			}
			channel.EventCursor, progressed = event.Next, true
		}
	}
}

// send delivers an event if the channel wants it, and then moves its cursor.
func (s *eventSender) send(ctx context.Context, channel Channel, event Event) (advanced bool, err error) {
	if !s.isLeader() {
		return false, nil
	}
	var delivery *Delivery
	if channel.Events.Has(event.Type) {
		attempt, failure := s.desk.dispatcher.attempt(ctx, channel, News(event.Type), s.desk.config.composeEvent(event, channel))
		if failure != nil {
			_, err := s.store.recordEvent(ctx, channel, channel.EventCursor, &attempt)
			_ = s.report(ctx, channel.ID, err) // the receiver's refusal sets the pause
			return false, failure
		}
		delivery = &attempt
	}
	advanced, err = s.store.recordEvent(ctx, channel, event.Next, delivery)
	return advanced, s.report(ctx, channel.ID, err)
}

// report logs a failure of the database, and returns it.
func (s *eventSender) report(ctx context.Context, channelID int64, err error) error {
	if err != nil && ctx.Err() == nil {
		s.desk.config.Log.Warn("cannot follow the events of a channel", "channel", channelID, "error", err)
	}
	return err
}
