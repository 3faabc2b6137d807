package outage_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/outage"
)

// Each letter of a script is a second: "." is calm, "d" has the database down,
// "r" has a refusal, and "b" has both. Below it is the incident that is open
// after that second: "D" for the database, "C" for customers.
func TestDetector(t *testing.T) {
	for name, script := range map[string][2]string{
		"a blip is no outage":        {".dd.dd....", ".........."},
		"an outage":                  {".dddd.d....", "...DDDDDD.."},
		"a cold start is no outage":  {"rrrr..........r", "..............."},
		"sustained refusals":         {"r.rr.rrr...........", "......CCCCCCCCCCC.."},
		"one cause, one incident":    {"bbbbbbbbrr....", "..DDDDDDDD...."},
		"refusals outlast an outage": {"bbbrrrrrrr", "..DDD....C"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := play(t.Context(), script[0]); got != script[1] {
					t.Errorf("\nscript %s\ngot    %s\nwant   %s", script[0], got, script[1])
				}
			})
		})
	}
}

func play(ctx context.Context, script string) string {
	var down atomic.Bool
	ping := func(context.Context) error {
		if down.Load() {
			return errors.New("connection refused")
		}
		return nil
	}
	var detector outage.Detector
	desk := incident.NewMemoryDesk(nil, incident.Config{Log: slog.New(slog.DiscardHandler)})
	time.AfterFunc(time.Second, func() { detector.Run(ctx, ping, desk) })

	var seen strings.Builder
	for _, second := range script {
		down.Store(second == 'd' || second == 'b')
		if second == 'r' || second == 'b' {
			detector.Refused(errors.New("too busy"))
		}
		time.Sleep(time.Second)
		synctest.Wait()
		active := desk.Active()
		if len(active) == 0 {
			seen.WriteByte('.')
		}
		for _, open := range active {
			seen.WriteString(strings.ToUpper(open.Scope[:1]))
		}
	}
	return seen.String()
}

type staleForAMinute struct{}

func (staleForAMinute) Current() settings.Settings {
	return settings.Settings{Lifetimes: settings.Lifetimes{StaleIfError: time.Minute}}
}

func TestStaleAnswersFromABusyDatabaseAreAnIncident(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		detector := outage.Detector{Settings: staleForAMinute{}}
		desk := incident.NewMemoryDesk(nil, incident.Config{Log: slog.New(slog.DiscardHandler)})
		go detector.Run(t.Context(), func(context.Context) error { return nil }, desk)
		for range 20 {
			detector.AnsweredStale()
			time.Sleep(time.Second / 2)
		}
		if open := desk.Active(); len(open) != 1 || open[0].Scope != incident.ScopeCustomers || !strings.Contains(string(open[0].Effect()), "served stale") {
			t.Errorf("open incidents: %+v", open)
		}
	})
}
