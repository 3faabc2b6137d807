package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

func channelForm(to notifytest.Target) url.Values {
	return url.Values{
		"kind": {to.Kind}, "name": {to.Kind}, "url": {to.URL}, "secret": {to.Secret}, "from": {to.From}, "to": {to.To},
		"min_severity": {"info"}, "lang": {"en"},
	}
}

func TestATestGoesToWhatWasTypedAndKeepsIt(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	old, typed := addSlack(t, instance), notifytest.StartHTTP(t, notify.Slack)
	b := instance.Browse(access.Admin, i18n.English)

	b.Visit("/channels/1")
	b.Type("[name=name]", "Night shift")
	b.Type("[name=prefixes]", "cart:\nsession:")
	b.Type("[name=url]", typed.Target.URL+"x")
	b.Click("#send-test")
	b.See("#channel .notice", "The test did not arrive. The receiver refused")
	b.Type("[name=url]", typed.Target.URL)
	b.Click("#send-test")
	b.See("#channel .notice", "The receiver accepted the test")
	b.Inspect("channel-tested")
	saved, err := instance.Incidents().Channel(t.Context(), 1)
	if err != nil || saved.Name != "On call" || saved.Latest != nil || len(typed.Messages()) != 1 {
		t.Errorf("after the tests the channel is %+v (%v), and the typed address got %v", saved, err, typed.Messages())
	}

	b.Follow("#channel .primary")
	b.Follow(`[action$="/test"] button`)
	b.See("#deliveries", "Night shift")
	b.See("td", "Only keys under cart:, session:")
	if len(typed.Messages()) != 2 || len(old.Messages()) != 0 {
		t.Errorf("the typed address got %d messages, and the old one %d", len(typed.Messages()), len(old.Messages()))
	}

	testserver.Must(t, instance.Incidents().Silence(t.Context(), incident.Delete, time.Hour, "editor"))
	b.Visit("/channels")
	b.See(".notice", "editor silenced")
	b.Inspect("channels-silenced")
	b.Follow(`[action="/incidents/silence"] button`)
	if b.Path() != "/channels" || strings.Contains(b.Text("main"), "silenced") {
		t.Errorf("ending the silence led to %s:\n%s", b.Path(), b.Text("main"))
	}
}

func TestAStaleChannelFormUndoesNothingUnasked(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	addSlack(t, instance)
	first := instance.Browse(access.Admin, i18n.English)
	second := first.NewTab()
	want := func(name string, prefixes incident.Prefixes) {
		t.Helper()
		if saved, err := instance.Incidents().Channel(t.Context(), 1); err != nil || saved.Name != name || saved.Prefixes != prefixes {
			t.Errorf("the channel is %+v, %v", saved, err)
		}
	}
	first.Visit("/channels/1")
	second.Visit("/channels/1")
	second.Type("[name=prefixes]", "cart:")
	second.Follow("#channel .primary")

	first.Type("[name=name]", "Night shift")
	first.Click("#channel .primary")
	first.See("#channel .notice", "Someone else changed this channel")
	first.Inspect("channel-stale")
	want("On call", "cart:")
	first.Follow("#channel .primary")
	want("Night shift", "")
}

func TestTheLogNamesARefusedRecipient(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	admin := instance.Staff(access.Admin)
	receiver, _ := notifytest.StartSMTP(t, notifytest.Plain)
	receiver.Target.To = notifytest.ClosedMailbox + ", oncall@shop.example, " + notifytest.FullMailbox
	const refused = "<left@shop.example>: SMTP 550, <full@shop.example>: SMTP 452"

	admin.PostForm("/channels/test", channelForm(receiver.Target)).Want(http.StatusUnprocessableEntity, refused)
	admin.Get("/channels").Want(http.StatusOK, "No channels yet")
	admin.PostForm("/channels", channelForm(receiver.Target)).Want(http.StatusSeeOther)
	admin.PostForm("/channels/1/test", nil).Want(http.StatusUnprocessableEntity, refused)
	admin.Get("/channels").Want(http.StatusOK, "Reached only some", refused)
	if got := len(receiver.Messages()); got != 2 {
		t.Errorf("the other recipient got %d messages", got)
	}
}
