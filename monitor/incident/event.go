package incident

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/notify"
)

// EventType is a kind of change to the catalogue that a channel can ask for.
type EventType string

// The event types.
const (
	BatchApplied EventType = "batch.applied"
	BatchVisible EventType = "batch.visible"
	SaleStarted  EventType = "sale.started"
	SaleEnded    EventType = "sale.ended"

	BatchAwaitingApproval EventType = "batch.awaiting_approval"
)

// EventTypes returns every EventType.
func EventTypes() []EventType {
	return []EventType{BatchApplied, BatchVisible, SaleStarted, SaleEnded, BatchAwaitingApproval}
}

// GoesTo reports whether channels of a kind can ask for the event. Only a request
// for approval is meant for people.
func (t EventType) GoesTo(kind notify.Kind) bool {
	if t == BatchAwaitingApproval {
		return kind != notify.Alertmanager
	}
	return kind == notify.Webhook && slices.Contains(EventTypes(), t)
}

// Label says what has happened. It is empty for an unknown type.
func (t EventType) Label() i18n.Text {
	return map[EventType]i18n.Text{
		BatchApplied: "A batch was applied", BatchVisible: "A batch reached all customers",
		SaleStarted: "A sale started", SaleEnded: "A sale ended",
		BatchAwaitingApproval: "A batch awaits approval",
	}[t]
}

// Subscription is a list of event types, separated by spaces.
type Subscription string

// Has reports whether the list holds a type.
func (s Subscription) Has(t EventType) bool {
	return slices.Contains(strings.Fields(string(s)), string(t))
}

// Event is one change to the catalogue.
type Event struct {
	Type     EventType `json:"-"`
	BatchID  int64     `json:"batch_id"`
	SaleID   int64     `json:"sale_id,omitempty"`
	Products int64     `json:"products"`
	At       time.Time `json:"at"`
	// RequestedBy and Note are set for BatchAwaitingApproval.
	RequestedBy string `json:"requested_by,omitempty"`
	Note        string `json:"note,omitempty"`
	// Cursor is where a receiver finds the event's products in the feed.
	Cursor string `json:"cursor"`
	// Next is the cursor after the event, and identifies it.
	Next string `json:"-"`
}

// EventSource is a log of events that outlives any instance.
type EventSource interface {
	// Head returns the cursor after the last event.
	Head(ctx context.Context) (string, error)
	// After returns up to limit events after a cursor, oldest first.
	After(ctx context.Context, cursor string, limit int) ([]Event, error)
}

func (c Config) composeEvent(event Event, channel Channel) notify.Message {
	p := c.Translations.Printer(channel.Lang)
	identity := sha256.Sum256(fmt.Append(nil, c.Deployment, channel.ID, event.Next))
	data, _ := json.Marshal(struct { //nolint:errchkjson // Only a year past 9999 could fail.
		Deployment string `json:"deployment"`
		Event
	}{c.Deployment, event})
	path := fmt.Sprint("/batches/", event.BatchID)
	if event.Type == SaleStarted || event.Type == SaleEnded {
		path = fmt.Sprint("/sales/", event.SaleID)
	}
	lines := []notify.Line{{Text: p.Sprintf("Products: %d", event.Products)}}
	if event.RequestedBy != "" {
		lines = append(lines, notify.Line{Text: p.Sprintf("Asked for by: %s", event.RequestedBy)})
	}
	if event.Note != "" {
		lines = append(lines, notify.Line{Text: event.Note})
	}
	return notify.Message{
		ID:    fmt.Sprintf("msg_%x", identity[:16]),
		Title: fmt.Sprintf("Shelflife %s: %s", c.Deployment, p.Sprintf(event.Type.Label())),
		Lines: lines,
		Link:  c.link(path),
		Event: string(event.Type),
		Data:  data,
	}
}
