package incident

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/views/locales"
)

// A harness is a Desk with one channel, on a clock that the test moves.
type harness struct {
	*Desk
	stop func()

	lock     sync.Mutex
	refusal  error
	attempts int
	sent     []notify.Message
	timeline []string
}

func simulate(t *testing.T, channel Channel, silences []Silence, scenario func(r *harness)) *harness {
	t.Helper()
	translations, err := i18n.Load(locales.Files)
	if err != nil {
		t.Fatal(err)
	}
	r := &harness{}
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r.Desk = newDesk(&memoryBackend{snapshot: snapshot{channels: []Channel{channel}, silences: silences}}, Config{
			Deployment: "shop-eu", ConsoleURL: "https://console.example/", Translations: translations, Log: slog.New(slog.DiscardHandler),
		})
		r.dispatcher.send = func(_ context.Context, _ notify.Target, message notify.Message) ([]notify.Refusal, error) {
			r.lock.Lock()
			defer r.lock.Unlock()
			r.attempts++
			if r.refusal == nil {
				news := strings.TrimPrefix(message.Event, "incident.")
				r.sent, r.timeline = append(r.sent, message), append(r.timeline, fmt.Sprint(news, "@", int(time.Since(start).Minutes())))
			}
			return nil, r.refusal
		}
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { r.Run(ctx) })
		r.stop = func() { cancel(); running.Wait() }
		scenario(r)
		r.stop()
	})
	return r
}

func (r *harness) refuse(err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.refusal = err
}

func (r *harness) deleteEachMinute(minutes int) {
	for range minutes {
		r.Report(Report{Kind: Delete})
		time.Sleep(time.Minute)
	}
}

func TestWhatIsSentAndWhen(t *testing.T) {
	t.Parallel()
	slack := Channel{Target: notify.Target{Kind: notify.Slack}, MinSeverity: Warning}
	alertmanager := Channel{Target: notify.Target{Kind: notify.Alertmanager}}
	epoch := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC) // where synctest's clock starts
	silence := []Silence{{Kind: Delete, EndsAt: epoch.Add(10 * time.Minute)}}
	oneDelete := func(r *harness) { r.Report(Report{Kind: Delete}); time.Sleep(12 * time.Minute) }

	for name, test := range map[string]struct {
		channel  Channel
		silences []Silence
		scenario func(r *harness)
		want     string // news@minute
	}{
		"one delete": {slack, nil, oneDelete, "opened@0 recovered@5"},
		"a repeat offender": {slack, nil, func(r *harness) { r.deleteEachMinute(35); time.Sleep(5 * time.Minute) },
			"opened@0 updated@15 updated@30 recovered@39"},
		"below the minimum":        {slack, nil, func(r *harness) { r.Report(Report{Kind: Eviction}); time.Sleep(6 * time.Minute) }, ""},
		"paused":                   {Channel{Paused: true}, nil, oneDelete, ""},
		"over within a silence":    {slack, silence, oneDelete, ""},
		"open after a silence":     {slack, silence, func(r *harness) { r.deleteEachMinute(12) }, "opened@10"},
		"another kind's silence":   {slack, silence, func(r *harness) { r.Report(Report{Kind: Flush}); time.Sleep(time.Minute) }, "opened@0"},
		"stopping at once":         {slack, nil, func(r *harness) { r.Report(Report{Kind: Delete}) }, "opened@0"},
		"Alertmanager is reminded": {alertmanager, nil, oneDelete, "opened@0 repeated@1 repeated@2 repeated@3 repeated@4 recovered@5"},
		"Alertmanager hears late": {alertmanager, nil, func(r *harness) {
			r.refuse(&notify.Error{Reason: "HTTP 429", RetryAfter: 7 * time.Minute})
			r.deleteEachMinute(1)
			r.refuse(nil)
			time.Sleep(10 * time.Minute)
		}, "opened@7 recovered@8"},
		"drift lasts until it heals": {slack, nil, func(r *harness) {
			r.Report(Report{Kind: Drift, Evidence: Evidence{HealsBy: epoch.Add(8 * time.Minute)}})
			time.Sleep(9 * time.Minute)
		}, "opened@0 recovered@8"},
		"a long condition": {slack, nil, func(r *harness) {
			r.Begin(Report{Kind: Blind})
			time.Sleep(20 * time.Minute)
			r.End(Blind, "")
			time.Sleep(time.Minute)
		}, "opened@0 recovered@20"},
		"a flapping condition": {slack, nil, func(r *harness) {
			for range 60 {
				r.Begin(Report{Kind: Blind})
				time.Sleep(3 * time.Second)
				r.End(Blind, "")
				time.Sleep(4 * time.Second)
			}
			time.Sleep(2 * time.Minute)
		}, "opened@0 recovered@7"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.Join(simulate(t, test.channel, test.silences, test.scenario).timeline, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestADeadReceiverIsTriedOnceAMinuteAndGetsNoPile(t *testing.T) {
	t.Parallel()
	r := simulate(t, Channel{}, nil, func(r *harness) {
		r.refuse(&notify.Error{Reason: "connection refused"})
		r.deleteEachMinute(40)
		time.Sleep(10 * time.Minute)
		r.refuse(nil)
		time.Sleep(2 * time.Minute)
	})
	if got := strings.Join(r.timeline, " "); got != "opened@50 recovered@50" || r.attempts > 60 {
		t.Fatalf("got %q after %d attempts", got, r.attempts)
	}
	if title := r.sent[0].Title; !strings.Contains(title, "40 cache entries") {
		t.Errorf("the count is stale in %q", title)
	}
}

func TestAMessageInEachLanguage(t *testing.T) {
	t.Parallel()
	for lang, want := range map[i18n.Lang]string{
		i18n.English: `[Critical] Shelflife shop-eu: 10,000 cache entries were deleted early
Effect on customers: Customers get correct data, but readers of these entries fall through to the database at once, and may wait or be turned away.
Do first: Find the caller and stop it. The entries refill by themselves.
Began: 2000-01-01 00:00:00 UTC
Suspect (not certain): addr=10.0.0.7:5123 name=price-job
Keys: p:0, p:1, p:2, …
https://console.example/incidents/1`,
		i18n.Chinese: `[严重] Shelflife shop-eu: 10,000 个缓存条目被提前删除
对顾客的影响：顾客看到的数据是正确的，但这些条目的读请求会同时落到数据库，可能变慢或被拒绝。
首先要做：找到调用方并让它停止。条目会自行回填。
开始时间：2000-01-01 00:00:00 UTC
可疑调用方（未确认）：addr=10.0.0.7:5123 name=price-job
键：p:0, p:1, p:2, …
https://console.example/incidents/1`,
	} {
		r := simulate(t, Channel{Lang: lang}, nil, func(r *harness) {
			for i := range 10_000 {
				r.Report(Report{Kind: Delete, Evidence: Evidence{Keys: []string{fmt.Sprint("p:", i)}}})
			}
			time.Sleep(time.Second)
			r.attribute(Delete, "", Caller{Addr: "10.0.0.7:5123", Name: "price-job"})
			time.Sleep(time.Minute)
		})
		var got []string
		for _, message := range r.sent {
			got = append(got, message.Title)
			for _, line := range message.Lines {
				got = append(got, line.Text)
			}
			got = append(got, message.Link)
		}
		if diff := cmp.Diff(want, strings.Join(got, "\n")); diff != "" {
			t.Error(diff)
		}
	}
}
