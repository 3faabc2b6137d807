package incident

import (
	"strings"
	"testing"

	"github.com/shelflife/shelflife/monitor/watch"
)

func TestTheAdviceForBlindnessFitsItsCause(t *testing.T) {
	for cause, want := range map[string]string{
		watch.NotificationsOff: "Switch keyspace notifications on",
		watch.ConnectionLost:   "Check the Redis server",
		watch.Restart:          "Redis's log",
		watch.Failover:         "Redis's log",
		watch.Refused:          "shelflife doctor",
		watch.NotPrimary:       "shelflife doctor",
	} {
		i := Incident{Kind: Blind, Evidence: Evidence{Detail: detailOf(watch.Finding{Kind: watch.Blind, Cause: cause})}}
		if first := string(i.Steps()[0]); !strings.Contains(first, want) {
			t.Errorf("%s: the first step is %q", cause, first)
		}
		if harmless := strings.HasPrefix(string(i.Effect()), "None"); harmless && cause == watch.ConnectionLost {
			t.Errorf("losing Redis is said to have the effect %q", i.Effect())
		}
	}
}
