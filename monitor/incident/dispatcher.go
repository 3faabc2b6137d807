package incident

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/shelflife/shelflife/monitor/notify"
)

// maxBackoff is how long a receiver that has come back may wait for its messages.
const maxBackoff = time.Minute

// A dispatcher sends each channel one message at a time, at the channel's own
// pace, so that a slow or dead receiver holds up no other.
type dispatcher struct {
	config   Config
	now      func() time.Time
	send     func(context.Context, notify.Target, notify.Message) (refused []notify.Refusal, err error)
	keys     secretKeys
	onResult func(sendResult)
	sending  sync.WaitGroup

	mu        sync.Mutex
	notifiers map[int64]*notifier
}

// A notifier holds one channel's sending state: its rate limit and its backoff.
type notifier struct {
	target   notify.Target
	busy     bool
	failures int
	nextAt   time.Time
	deferred []deferral
}

func notifierOf(notifiers map[int64]*notifier, channel Channel) *notifier {
	n := notifiers[channel.ID]
	if n == nil || (n.target != channel.Target && !n.busy) {
		n = &notifier{target: channel.Target} // a changed address is tried at once
		notifiers[channel.ID] = n
	}
	return n
}

func newDispatcher(config Config, now func() time.Time, onResult func(sendResult)) *dispatcher {
	return &dispatcher{config: config, now: now, send: notify.Sender{}.Deliver, onResult: onResult, notifiers: map[int64]*notifier{}}
}

// dispatch starts the next message on each idle channel. It takes the snapshot
// under the lock, so the snapshot includes an idle channel's last result.
func (d *dispatcher) dispatch(ctx context.Context, view func() snapshot, early time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	current, now := view(), d.now()
	for _, channel := range current.channels {
		n := notifierOf(d.notifiers, channel)
		if n.busy || now.Before(n.nextAt) {
			continue
		}
		if messages := current.due(channel, now.Add(early), d.config.timing()); len(messages) > 0 {
			// Taking turns keeps one message that is always refused from blocking the rest.
			next := messages[n.failures%len(messages)]
			n.busy = true
			d.sending.Go(func() { d.deliver(ctx, n, channel, next) })
		} else if deferred, due := n.dueDeferral(now); due && !channel.Paused {
			n.busy = true
			d.sending.Go(func() { d.redeliver(ctx, n, channel, deferred) })
		}
	}
}

func (d *dispatcher) deliver(ctx context.Context, n *notifier, channel Channel, m dueMessage) {
	last := m.incident.Told[channel.ID]
	sent := notification{News: m.news, Count: m.incident.Count, Seq: last.Seq + 1}
	if m.news == Repeated {
		sent.Seq = last.Seq // all repeats share one line of the delivery log
	}
	message := d.config.compose(m, channel, sent.Seq)
	delivery, refused, err := d.attemptEach(ctx, channel, m.news, message)
	sent.At = delivery.At

	d.mu.Lock()
	defer d.mu.Unlock()
	result := sendResult{group: m.incident.group(), firstAt: m.incident.FirstAt, notification: sent, delivery: delivery}
	d.onResult(result)
	n.keep(deferral{message: message, result: result, refused: refused})
	n.busy, n.nextAt = false, delivery.At.Add(n.pauseAfter(err))
}

// attempt sends once, and returns the line for the delivery log.
func (d *dispatcher) attempt(ctx context.Context, channel Channel, news News, message notify.Message) (Delivery, error) {
	delivery, _, err := d.attemptEach(ctx, channel, news, message)
	return delivery, err
}

// attemptEach is attempt that also returns the recipients whom a mail did not reach.
func (d *dispatcher) attemptEach(ctx context.Context, channel Channel, news News, message notify.Message) (Delivery, []notify.Refusal, error) {
	var refused []notify.Refusal
	target, err := d.keys.decrypt(channel.Target)
	if err == nil {
		refused, err = d.send(ctx, target, message)
	}
	delivery := Delivery{MessageID: message.ID, ChannelID: channel.ID, News: news, Attempts: 1, At: d.now()}
	if len(refused) > 0 {
		delivery.Refused = fmt.Sprintf("%.*s", maxRefusedLength, listRefusals(refused))
		d.config.Log.Warn("the mail server refused some recipients", "channel", channel.Name, "refused", delivery.Refused)
	}
	if failure, ok := errors.AsType[*notify.Error](err); ok {
		delivery.Cause = failure.Cause
	}
	if err != nil {
		delivery.Error = err.Error()
		d.config.Log.Warn("cannot deliver a message", "channel", channel.Name, "error", err)
	}
	if d.config.OnDelivery != nil {
		d.config.OnDelivery(channel.Target.Kind, err)
	}
	return delivery, refused, err
}

func (n *notifier) pauseAfter(err error) time.Duration {
	pause := n.target.Kind.Interval()
	if err == nil {
		n.failures = 0
		return pause
	}
	pause = min(pause<<min(n.failures, 8), maxBackoff)
	n.failures++
	if refusal, ok := errors.AsType[*notify.Error](err); ok {
		pause = max(pause, refusal.RetryAfter)
	}
	return pause
}
