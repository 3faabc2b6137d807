package e2e

import (
	"strings"
	"testing"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
)

const deleteAlert = `.alert[data-kind="delete"]`

func TestADeleteAlertsOpenPagesOfEveryInstance(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(3)
	first, second := startWatched(t, site), startWatched(t, site)
	a := first.Browse(access.Admin, i18n.English)
	a.Visit("/account")
	b := a.NewTab()
	b.Do(navigateTo(second, "/incidents"))
	b.See(".empty", "No incidents")
	for _, tab := range []*apptest.Browser{a, b} {
		apptest.Eval[bool](tab, "window.neverReloaded = true")
	}

	first.Price(1)
	rogue := redisClientNamed(t, site.Redis.URL(), "price-job")
	testserver.Must(t, rogue.Del(t.Context(), entryKey(1)).Err())
	for _, tab := range []*apptest.Browser{a, b} {
		tab.See(deleteAlert, "1 cached copy of a product was deleted early")
		tab.Wait("window.neverReloaded")
	}
	b.See("#incidents", "price-job")
	b.See(deleteAlert, "price-job") // the suspect's line moves the button

	// Acknowledging clears every page, and the next delete comes back to them.
	b.Click(deleteAlert + " button")
	a.Wait(`!document.querySelector(".alert")`)
	first.Price(2)
	testserver.Must(t, rogue.Del(t.Context(), entryKey(2)).Err())
	a.See(deleteAlert, "More since admin acknowledged it")

	b.Follow(deleteAlert + " a")
	b.See("h1", "2 cache entries were deleted early")
	b.See("#callers tbody tr", "Suspect")
	b.Follow("#trace")
	b.See(".notice", "A trace slows Redis down")
	b.Inspect("incident-trace")
	b.Choose("[name=duration]", "1m0s")
	b.Follow("main form button.primary")
	b.See("#callers", "admin started a trace")
	testserver.Eventually(t, "the trace to name the caller", func() bool {
		testserver.Must(t, rogue.Del(t.Context(), entryKey(3)).Err())
		return strings.Contains(b.Text("#callers tbody tr"), "Known")
	})
	b.See("#callers tbody tr", "price-job")
	if banner := b.Text(deleteAlert); !strings.Contains(banner, "Caller (known): price-job") {
		t.Errorf("the page names the caller, and the banner says %q", banner)
	}
	a.See(deleteAlert, "Caller (known): price-job")
	b.Screenshot("incident-traced")
}

func TestTheDemoPlaysARogueCaller(t *testing.T) {
	t.Parallel()
	eachLanguage(t, func(t *testing.T, lang i18n.Lang) {
		instance := startWatched(t, quickly(apptest.Embedded(t)).Seed(30), "--demo")
		receiver := notifytest.StartHTTP(t, notify.DingTalk)
		b := instance.Browse(access.Admin, lang)

		// A refused form keeps its secrets in the browser: the server never sends them back.
		b.Visit("/channels/new?kind=dingtalk")
		b.Type("[name=name]", "On call")
		b.Type("[name=url]", "robot.example/"+notifytest.Token)
		b.Type("[name=secret]", receiver.Target.Secret)
		b.Click("#channel button")
		b.See(".field-error", "https://")
		if got := b.Text("[name=url]"); !strings.Contains(got, notifytest.Token) {
			t.Errorf("the refused form holds the address %q", got)
		}
		b.Inspect("channel-form")
		b.Type("[name=url]", receiver.Target.URL)
		b.Follow("#channel button")
		b.Follow(`[action$="/test"] button`)
		b.See("#deliveries", b.Sprintf("Delivered"))
		b.Inspect("channels")

		instance.Price(1)
		b.Visit("/incidents")
		b.Screenshot("incidents-empty")
		b.Follow(`[action="/incidents/rogue"] button`)
		b.See("#incidents", b.Sprintf("Needs attention"))
		b.Screenshot("incidents")
		b.Follow(deleteAlert + " a")
		b.See("#callers", "demo-rogue-caller")
		b.See("#incident", b.Sprintf("Delivered"))
		b.Inspect("incident")
		if got := receiver.Await(t, 2)[1].Text; !strings.Contains(got, b.Sprintf("Do first: %s", "")) || !strings.HasSuffix(got, "/incidents/1") {
			t.Errorf("the channel got:\n%s", got)
		}

		b.Phone()
		b.Follow("#silence button")
		b.See(".notice button", b.Sprintf("End the silence"))
		b.Inspect("incident-phone")
		b.Follow("#resolve button")
		b.See(".page-head .badge", b.Sprintf("Resolved"))
		if apptest.Eval[bool](b, `!!document.querySelector(".alert")`) {
			t.Error("the banner outlived the incident")
		}
		b.See("#incident", b.Sprintf("What it meant, and what is left to do"))
		b.Screenshot("incident-resolved")
	})
}
