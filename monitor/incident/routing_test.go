package incident

import (
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/monitor/watch"
)

func TestABurstThatGrowsMuchLargerIsSentAgain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		first, more int64
		want        string
	}{
		"a few more":               {1, 19, "opened@0"},
		"tenfold":                  {2, 20, "opened@0 updated@0"},
		"a thousand more":          {900, 1000, "opened@0 updated@0"},
		"a thousand more of a lot": {5000, 1000, "opened@0"},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulate(t, Channel{}, nil, func(r *harness) {
				r.Report(Report{Kind: Delete, Count: c.first})
				time.Sleep(10 * time.Second)
				r.Report(Report{Kind: Delete, Count: c.more})
				time.Sleep(2 * time.Minute)
			})
			if got := strings.Join(r.timeline, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAnAcknowledgementWithNoCountIsOutgrownToo(t *testing.T) {
	incident := Incident{Kind: Delete, Count: 30, AcknowledgedAt: new(at(0))}
	for _, step := range []struct {
		count int64
		want  State
	}{{31, Acknowledged}, {299, Acknowledged}, {300, Open}} {
		if incident.growTo(step.count); incident.State() != step.want {
			t.Errorf("at %d it is %s", step.count, incident.State())
		}
	}
}

func TestAnIncidentThatTheFirstReleaseOpenedGetsItsPrefix(t *testing.T) {
	incident := Incident{Kind: Delete, Count: 1, Witnesses: map[string]tally{}}
	incident.merge(observation{group: incident.group(), prefix: "product:detail:", count: 1}, instance{id: "new"})
	if (snapshot{}).routes(&incident, Channel{Prefixes: "cart:"}) {
		t.Error("a channel for other keys gets it")
	}
}

func TestALostConnectionIsSentOnlyIfRedisIsNotDown(t *testing.T) {
	t.Parallel()
	for down, want := range map[bool]string{true: "Redis is down|Redis was down", false: "The watcher is blind|The watcher was blind"} {
		r := simulate(t, Channel{}, nil, func(r *harness) {
			lost := watch.Finding{Kind: watch.Blind, Cause: watch.ConnectionLost, Node: "cache", At: time.Now()}
			r.Observe(lost)
			if time.Sleep(6 * time.Second); down {
				r.Begin(Report{Kind: Unavailable, Scope: ScopeRedis})
			}
			time.Sleep(time.Minute)
			lost.Cause, lost.Until = watch.Restart, time.Now()
			r.Observe(lost)
			time.Sleep(2 * time.Second)
			r.End(Unavailable, ScopeRedis)
			time.Sleep(time.Minute)
		})
		var got []string
		for _, message := range r.sent {
			_, headline, _ := strings.Cut(message.Title, ": ")
			got = append(got, headline)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("down: %t, and the channel got %q", down, got)
		}
	}
}

func TestWhichIncidentsReachAChannelThatIsLimitedToPrefixes(t *testing.T) {
	channel, err := ParseChannel("slack=https://chat.example/hook#prefix=session&prefix=cart,eu:")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		report Report
		want   bool
	}{
		{Report{Kind: Delete, Prefix: "session:"}, true},
		{Report{Kind: Tamper, Prefix: "cart,eu:"}, true},
		{Report{Kind: Delete, Prefix: "cart,us:"}, false},
		{Report{Kind: Delete, Prefix: "product:"}, false},
		{Report{Kind: Late}, false},
		{Report{Kind: Unavailable, Scope: ScopeDatabase}, false},
		{Report{Kind: Unavailable, Scope: ScopeRedis}, true},
		{Report{Kind: Flush}, true},
		{Report{Kind: Blind, Scope: "cache:6379"}, true},
	} {
		if _, prefix := (Config{Prefix: "product:"}).place(c.report); channel.Prefixes.admit(prefix) != c.want {
			t.Errorf("%s %s%s: want %t", c.report.Kind, c.report.Scope, c.report.Prefix, c.want)
		}
	}
}
