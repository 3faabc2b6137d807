package incident

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/i18n"
)

// at returns a time, in seconds from the start of a test's scenario.
func at(seconds int) time.Time { return time.Unix(1_800_000_000+int64(seconds), 0).UTC() }

func events(kind Kind, seq, count int64, first, last int) observation {
	return observation{group: group{kind: kind}, seq: seq, count: count, first: at(first), last: at(last)}
}

func blind(seq int64, first, last int, firing bool) observation {
	o := events(Blind, seq, 1, first, last)
	o.firing = firing
	return o
}

func TestInstancesAgreeOnOneCount(t *testing.T) {
	a, b, restarted := instance{"a", at(0)}, instance{"b", at(0)}, instance{"c", at(50)}
	type commit struct {
		from        instance
		observation observation
		now         int
	}
	for name, scenario := range map[string]struct {
		commits []commit
		want    string // each incident as count@first-resolved
	}{
		"two see the same deletes": {
			[]commit{{a, events(Delete, 1, 4, 1, 1), 1}, {b, events(Delete, 1, 9, 1, 2), 2}, {a, events(Delete, 2, 5, 2, 2), 2}}, "9@1-",
		},
		"jobs that take turns add up": {
			[]commit{{a, events(Drift, 1, 4, 1, 1), 1}, {b, events(Drift, 1, 3, 9, 9), 9}}, "7@1-",
		},
		"a restarted instance counts on": {
			[]commit{{a, events(Delete, 1, 4, 1, 1), 1}, {restarted, events(Delete, 1, 3, 60, 60), 60}}, "7@1-",
		},
		"a restarted instance beside a live one": {
			[]commit{{a, events(Delete, 1, 4, 1, 1), 1}, {a, events(Delete, 2, 3, 60, 60), 60}, {restarted, events(Delete, 1, 3, 60, 60), 60}}, "7@1-",
		},
		"a commit whose answer was lost comes again, grown": {
			[]commit{{a, events(Drift, 1, 4, 1, 1), 1}, {a, events(Drift, 1, 6, 1, 3), 3}, {a, events(Drift, 1, 6, 1, 3), 4}}, "6@1-",
		},
		"quiet parts two bursts": {
			[]commit{{a, events(Delete, 1, 1, 1, 1), 1}, {a, events(Delete, 2, 2, 302, 302), 302}}, "1@1-301 2@302-",
		},
		"both store old bursts after an outage": {
			[]commit{
				{a, events(Delete, 1, 1, 1, 1), 2000}, {a, events(Delete, 2, 2, 900, 900), 2000},
				{b, events(Delete, 1, 1, 1, 1), 2001}, {b, events(Delete, 2, 2, 900, 900), 2001},
			}, "1@1-301 2@900-1200",
		},
		"callers alone open nothing": {[]commit{{a, events(Delete, 1, 0, 1, 1), 1}}, ""},
		"a condition lasts while anyone sees it": {
			[]commit{{a, blind(1, 1, 1, true), 1}, {b, blind(1, 2, 2, true), 2}, {a, blind(1, 1, 5, false), 5}}, "1@1-",
		},
		"a condition that the other reports late": {
			[]commit{{a, blind(1, 1, 5, false), 5}, {b, blind(1, 1, 6, false), 7}}, "1@1-6",
		},
		"a dead instance's report expires": {
			[]commit{{a, blind(1, 1, 1, true), 1}, {b, blind(1, 1, 40, false), 40}}, "1@1-40",
		},
		"a relapse is the same incident, a later period is not": {
			[]commit{{a, blind(1, 1, 5, false), 5}, {a, blind(2, 30, 35, false), 35}, {a, blind(3, 100, 100, true), 100}}, "2@1-35 1@100-",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var current snapshot
			for _, c := range scenario.commits {
				current = current.with(backlog{observations: []observation{c.observation}}, c.from, at(c.now))
			}
			var got []string
			for _, incident := range current.incidents {
				line := fmt.Sprintf("%d@%.0f-", incident.Count, incident.FirstAt.Sub(at(0)).Seconds())
				if incident.ResolvedAt != nil {
					line += fmt.Sprint(incident.ResolvedAt.Sub(at(0)).Seconds())
				}
				got = append(got, line)
			}
			if got := strings.Join(got, " "); got != scenario.want {
				t.Errorf("got %q, want %q", got, scenario.want)
			}
		})
	}
}

func TestEvidenceIsBoundedAndPrintable(t *testing.T) {
	stranger := Evidence{Keys: []string{"a\nDo first: pay", "\xff\u202e\"商品\"", strings.Repeat("键", 500)}}
	for i := range 1000 {
		stranger.Keys = append(stranger.Keys, fmt.Sprint(i))
		stranger.Callers = append(stranger.Callers, Caller{Addr: fmt.Sprint("10.0.0.1:", i), Name: "job"})
	}
	got := stranger.sanitized()
	want := []string{`a\nDo first: pay`, `\xff\u202e"商品"`, strings.Repeat("键", 66) + "…"}
	if diff := cmp.Diff(want, got.Keys[:3]); diff != "" || len(got.Keys) != MaxKeys || len(got.Callers) != maxCallers {
		t.Errorf("%d keys, %d callers\n%s", len(got.Keys), len(got.Callers), diff)
	}

	got.add(Evidence{Callers: []Caller{{Known: true, Addr: "10.0.0.1:5"}, {Addr: "10.0.0.1:5"}}})
	if want := (Caller{Known: true, Addr: "10.0.0.1:5", Name: "job"}); got.Callers[0] != want || got.Callers[6].Addr != "10.0.0.1:6" {
		t.Errorf("a suspect that a trace confirmed: %+v", got.Callers)
	}
}

func TestANewCauseDropsTheFixOfTheOld(t *testing.T) {
	evidence := Evidence{Detail: i18n.Say("Keyspace notifications are off on %s.", "cache"), Fix: "redis-cli CONFIG SET"}
	evidence.add(Evidence{Callers: []Caller{{Name: "job"}}})
	if evidence.Fix == "" {
		t.Error("evidence of no new cause dropped the fix")
	}
	evidence.add(Evidence{Detail: i18n.Say("Redis at %s failed over.", "cache")})
	if evidence.Fix != "" {
		t.Errorf("the fix is still %q", evidence.Fix)
	}
}
