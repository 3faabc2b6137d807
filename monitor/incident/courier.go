package incident

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/shelflife/shelflife/monitor/notify"
)

// maxBackoff is how long a receiver that has come back may wait for its messages.
const maxBackoff = time.Minute

// A courier sends each channel one message at a time, at the channel's own
// pace, so that a slow or dead receiver holds up no other.
type courier struct {
	config  Config
	now     func() time.Time
	send    func(context.Context, notify.Target, notify.Message) error
	receipt func(receipt)
	sending sync.WaitGroup

	mu     sync.Mutex
	routes map[int64]*route
}

// A route is the state of the way to one channel.
type route struct {
	target   notify.Target
	busy     bool
	failures int
	freeAt   time.Time
}

func newCourier(config Config, now func() time.Time, receipt func(receipt)) *courier {
	return &courier{config: config, now: now, send: notify.Sender{}.Send, receipt: receipt, routes: map[int64]*route{}}
}

// dispatch starts the next message on each free channel. It takes its view of
// the book under the lock, so a channel that is free has its receipt in it.
func (c *courier) dispatch(ctx context.Context, view func() book, early time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	current, now := view(), c.now()
	for _, channel := range current.channels {
		way := c.routes[channel.ID]
		if way == nil || (way.target != channel.Target && !way.busy) {
			way = &route{target: channel.Target} // a channel that was mended is tried at once
			c.routes[channel.ID] = way
		}
		if way.busy || now.Before(way.freeAt) {
			continue
		}
		if letters := current.due(channel, now.Add(early)); len(letters) > 0 {
			// Taking turns keeps one message that is always refused from blocking the rest.
			next := letters[way.failures%len(letters)]
			way.busy = true
			c.sending.Go(func() { c.deliver(ctx, way, channel, next) })
		}
	}
}

func (c *courier) deliver(ctx context.Context, way *route, channel Channel, l letter) {
	last := l.incident.Told[channel.ID]
	telling := told{News: l.news, Count: l.incident.Count, Seq: last.Seq + 1}
	if l.news == Repeated {
		telling.Seq = last.Seq // all repeats share one line of the delivery log
	}
	message := c.config.compose(l, channel, telling.Seq)
	delivery, err := c.attempt(ctx, channel, l.news, message)
	telling.At = delivery.At

	c.mu.Lock()
	defer c.mu.Unlock()
	c.receipt(receipt{group: l.incident.group(), firstAt: l.incident.FirstAt, told: telling, delivery: delivery})
	way.busy, way.freeAt = false, delivery.At.Add(way.pauseAfter(err))
}

// attempt sends once, and returns the line for the delivery log.
func (c *courier) attempt(ctx context.Context, channel Channel, news News, message notify.Message) (Delivery, error) {
	err := c.send(ctx, channel.Target, message)
	delivery := Delivery{MessageID: message.ID, ChannelID: channel.ID, News: news, Attempts: 1, At: c.now()}
	if err != nil {
		delivery.Error = err.Error()
		c.config.Log.Warn("cannot deliver a message", "channel", channel.Name, "error", err)
	}
	if c.config.OnDelivery != nil {
		c.config.OnDelivery(channel.Target.Kind, err)
	}
	return delivery, err
}

func (r *route) pauseAfter(err error) time.Duration {
	pause := r.target.Kind.Interval()
	if err == nil {
		r.failures = 0
		return pause
	}
	pause = min(pause<<min(r.failures, 8), maxBackoff)
	r.failures++
	if refusal, ok := errors.AsType[*notify.Error](err); ok {
		pause = max(pause, refusal.RetryAfter)
	}
	return pause
}
