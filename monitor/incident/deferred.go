package incident

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/monitor/notify"
)

// A deferred mail is tried again after a minute, then after twice as long each
// time, for about two hours in all.
const (
	firstDeferral = time.Minute
	maxDeferrals  = 7
)

// A deferral is a mail that reached some recipients while the server put others
// off. It is kept only in the sender's memory, since the channel has been told.
type deferral struct {
	message notify.Message
	result  sendResult
	refused []notify.Refusal
	tries   int
}

func (m deferral) dueAt() time.Time { return m.result.delivery.At.Add(firstDeferral << m.tries) }

// keep replaces what was deferred about the same incident, which is older news.
func (n *notifier) keep(m deferral) {
	n.deferred = slices.DeleteFunc(n.deferred, func(earlier deferral) bool {
		return earlier.result.group == m.result.group && earlier.result.firstAt.Equal(m.result.firstAt)
	})
	if m.tries < maxDeferrals && slices.ContainsFunc(m.refused, notify.Refusal.Temporary) {
		n.deferred = append(n.deferred, m)
	}
}

// dueDeferral returns a deferred mail whose time has come.
func (n *notifier) dueDeferral(now time.Time) (m deferral, due bool) {
	for _, m := range n.deferred {
		if !m.dueAt().After(now) {
			return m, true
		}
	}
	return deferral{}, false
}

// redeliver sends a deferred mail to those who have not had it. If it reaches
// none of them, its line of the delivery log stays as it was.
func (d *dispatcher) redeliver(ctx context.Context, n *notifier, channel Channel, m deferral) {
	recipients := make([]string, len(m.refused))
	for i, refusal := range m.refused {
		recipients[i] = refusal.Recipient
	}
	channel.Target.To = strings.Join(recipients, ", ")
	delivery, refused, err := d.attemptEach(ctx, channel, m.result.delivery.News, m.message)
	if err == nil {
		m.result.delivery, m.refused = delivery, refused
	}
	m.result.delivery.At = delivery.At
	m.tries++

	d.mu.Lock()
	defer d.mu.Unlock()
	d.onResult(m.result)
	n.keep(m)
	n.busy, n.nextAt = false, delivery.At.Add(n.target.Kind.Interval())
}

func listRefusals(refusals []notify.Refusal) string {
	lines := make([]string, len(refusals))
	for i, refusal := range refusals {
		lines[i] = refusal.String()
	}
	return strings.Join(lines, ", ")
}
