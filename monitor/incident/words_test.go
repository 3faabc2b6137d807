package incident

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/watch"
	"github.com/shelflife/shelflife/views/locales"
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

func TestARowOfTheFirstReleaseKeepsItsAdviceAndItsChinese(t *testing.T) {
	translations, err := i18n.Load(locales.Files)
	if err != nil {
		t.Fatal(err)
	}
	i := Incident{Kind: Blind}
	if err := json.Unmarshal([]byte(`{"text":"Keyspace notifications are off on %s.","args":["cache"]}`), &i.Detail); err != nil {
		t.Fatal(err)
	}
	if first := string(i.Steps()[0]); !strings.HasPrefix(first, "Switch keyspace notifications on") {
		t.Errorf("the first step is %q", first)
	}
	chinese := translations.Printer(i18n.Chinese)
	if got := chinese.Say(i.Seen()); got != "cache 未开启键空间通知。" {
		t.Errorf("while open: %q", got)
	}
	if i.ResolvedAt = new(at(0)); chinese.Say(i.Seen()) != "cache 当时未开启键空间通知。" {
		t.Errorf("once resolved: %q", chinese.Say(i.Seen()))
	}
}

// everySort returns an open incident for each wording.
func everySort() []Incident {
	sorts := []Incident{{Kind: Unavailable, Scope: "from_a_later_release"}}
	for kind := range eventDescriptions {
		sorts = append(sorts, Incident{Kind: kind})
	}
	for _, kind := range []Kind{Delete, Tamper, Blocked, Eviction} {
		sorts = append(sorts, Incident{Kind: kind, Scope: "session:"})
	}
	for scope := range unavailableDescriptions {
		sorts = append(sorts, Incident{Kind: Unavailable, Scope: scope})
	}
	for _, cause := range []string{watch.NotificationsOff, watch.ConnectionLost, watch.Restart, watch.Refused} {
		sorts = append(sorts, Incident{Kind: Blind, Evidence: Evidence{Detail: blindDetail(watch.Finding{Cause: cause})}})
	}
	return sorts
}

func TestStaffGetPlainWordsAndWhatIsResolvedIsInThePast(t *testing.T) {
	jargon := regexp.MustCompile(`\b(blind|entry|entries|ceiling|watcher|TTL)\b|%!`)
	present := regexp.MustCompile(`\b(is|are|does|cannot|gets?|go|goes|differ)\b|%!`)
	english := new(i18n.Catalog).Printer(i18n.English)
	for _, i := range everySort() {
		if banner := i.PlainHeadline(english) + ". " + string(i.EffectOnPrices()); i.EffectOnPrices() == "" || jargon.MatchString(banner) {
			t.Errorf("%s %s: staff read %q", i.Kind, i.Scope, banner)
		}
		if i.Effect() == "" || len(i.Steps()) == 0 {
			t.Errorf("%s %s has no effect or no step", i.Kind, i.Scope)
		}
		i.ResolvedAt = new(at(0))
		for _, text := range []string{i.Headline(english), i.PlainHeadline(english), string(i.Effect())} {
			if text == "" || present.MatchString(text) {
				t.Errorf("%s %s, resolved: %q", i.Kind, i.Scope, text)
			}
		}
	}
}
