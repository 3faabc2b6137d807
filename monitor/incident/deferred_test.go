package incident

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/shelflife/shelflife/monitor/notify"
)

func TestARecipientWhoIsPutOffGetsTheMailLater(t *testing.T) {
	const both, full = "a@shop.example, full@shop.example", "<full@shop.example>"
	channel := Channel{ID: 1, MinSeverity: Info, Target: notify.Target{Kind: notify.Email, To: both}}
	for name, c := range map[string]struct {
		code     int
		freedAt  time.Duration
		received []string
	}{
		"freed soon":          {452, 2 * time.Minute, []string{"incident.opened@3", "incident.recovered@5"}},
		"freed after the end": {452, 6*time.Minute + 30*time.Second, []string{"incident.recovered@8"}},
		"full for hours":      {452, 3 * time.Hour, nil},
		"closed":              {550, 6 * time.Minute, nil},
	} {
		var received []string
		var servedOthers int
		simulate(t, channel, nil, func(r *harness) {
			start := time.Now()
			r.dispatcher.mu.Lock()
			r.dispatcher.send = func(_ context.Context, target notify.Target, message notify.Message) ([]notify.Refusal, error) {
				if target.To != full {
					servedOthers++
				}
				switch {
				case time.Since(start) > c.freedAt:
					received = append(received, fmt.Sprint(message.Event, "@", int(time.Since(start).Minutes())))
					return nil, nil
				case target.To == full:
					return nil, errors.New("over quota")
				}
				return []notify.Refusal{{Recipient: full, Code: c.code}}, nil
			}
			r.dispatcher.mu.Unlock()
			r.Report(Report{Kind: Delete, Count: 1})
			time.Sleep(5 * time.Hour)
		})
		if !slices.Equal(received, c.received) || servedOthers != 2 {
			t.Errorf("%s: the recipient got %v, want %v; the other got %d mails, want 2", name, received, c.received, servedOthers)
		}
	}
}
