package incident_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

func TestChannelsKeepTheirSecrets(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, store := t.Context(), incident.NewStore(db)
		desk, _ := startDesk(t, db, alone)
		receiver := notifytest.StartHTTP(t, notify.DingTalk)
		id := addChannel(t, store, receiver.Target)

		listed, err := store.Channel(ctx, id)
		testserver.Must(t, err)
		_, err = store.AddChannel(ctx, incident.Channel{Name: listed.Name, Target: targetOf(receiver.Target), MinSeverity: incident.Info, Lang: i18n.English}, "admin")
		wantCode(t, err, "channel_name_taken")

		moved := listed.Channel
		moved.Target.URL = receiver.Target.URL + "&moved"
		testserver.Must(t, store.UpdateChannel(ctx, moved, "admin"))
		if delivery, err := desk.SendTest(ctx, store, id, "admin"); err != nil || !strings.Contains(delivery.Error, "310000") {
			t.Errorf("a new URL inherited the secret: %+v, %v", delivery, err)
		}

		onlySecret := listed.Channel
		onlySecret.Target.Secret = notifytest.Secret
		testserver.Must(t, store.UpdateChannel(ctx, onlySecret, "admin"))
		testserver.Must(t, store.UpdateChannel(ctx, listed.Channel, "admin"))
		if delivery, err := desk.SendTest(ctx, store, id, "admin"); err != nil || delivery.Error != "" {
			t.Errorf("blank fields did not keep the secrets: %+v, %v", delivery, err)
		}
		_, err = desk.SendTest(ctx, store, id, "admin")
		wantCode(t, err, "tested_just_now")

		log := awaitDeliveries(t, store, 2)
		testserver.Must(t, store.RemoveChannel(ctx, id, "admin"))
		wantCode(t, store.RemoveChannel(ctx, id, "admin"), "channel_not_found")
		entries, err := audit.Search(ctx, db, audit.Query{Area: audit.Channels, Limit: 10})
		shown := fmt.Sprintf("%#v %#v %#v", listed, log, entries)
		if err != nil || len(entries) != 5 || strings.Contains(shown, notifytest.Token) || strings.Contains(shown, notifytest.Secret) {
			t.Errorf("%v: %s", err, shown)
		}
	})
}

func TestTheAuditLogSaysWhatChangedInAChannel(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	ctx, store := t.Context(), incident.NewStore(db)
	channel := incident.Channel{Name: "Ops", MinSeverity: incident.Info, Lang: i18n.English, Target: notify.Target{
		Kind: notify.Email, URL: "smtp://me:hush@a.example", Secret: "hush", From: "a@x.example", To: "b@x.example",
	}}
	var err error
	channel.ID, err = store.AddChannel(ctx, channel, "admin")
	testserver.Must(t, err)
	for _, edit := range []func(*incident.Channel){
		func(*incident.Channel) {},
		func(c *incident.Channel) {
			c.Name, c.MinSeverity, c.Lang, c.Paused = "Duty", incident.Critical, i18n.Chinese, true
		},
		func(c *incident.Channel) {
			c.Target.From, c.Target.To, c.Target.Secret = "c@x.example", "d@x.example", "hush2"
		},
		func(c *incident.Channel) { c.Target.URL, c.Paused = "smtp://me:hush3@a.example", false },
		func(c *incident.Channel) { c.Target.URL, c.Target.Secret = "smtp://b.example", "" },
		func(c *incident.Channel) { c.Prefixes = "cart:\r\nsession:" },
		func(c *incident.Channel) { c.Prefixes = "" },
	} {
		edit(&channel)
		testserver.Must(t, store.UpdateChannel(ctx, channel, "admin"))
	}
	entries, err := audit.Search(ctx, db, audit.Query{Limit: 20})
	testserver.Must(t, err)
	var got []string
	for _, entry := range slices.Backward(entries) {
		got = append(got, entry.What.String())
	}
	if diff := cmp.Diff([]string{
		"Added the channel Ops (email, a.example)",
		"Renamed the channel Ops to Duty",
		"Changed the least severity of the channel Duty from info to critical",
		"Changed the language of the channel Duty from en to zh",
		"Paused the channel Duty",
		"Gave the channel Duty a new secret",
		"Changed the sender of the channel Duty from a@x.example to c@x.example",
		"Changed the recipients of the channel Duty from b@x.example to d@x.example",
		"Gave the channel Duty a new address at a.example",
		"Resumed the channel Duty",
		"Moved the channel Duty from a.example to b.example",
		"Removed the secret of the channel Duty",
		"Limited the channel Duty to keys under cart:, session:",
		"Opened the channel Duty to every key prefix",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseChannel(t *testing.T) {
	got, err := incident.ParseChannel("email=smtp://me@mail.example:587#secret=a+b%26c&from=a@x.example&to=b+ops@x.example&min=warning&lang=zh")
	want := incident.Channel{Name: "email at mail.example:587", MinSeverity: incident.Warning, Lang: i18n.Chinese, Target: notify.Target{
		Kind: notify.Email, URL: "smtp://me@mail.example:587", Secret: "a+b&c", From: "a@x.example", To: "b+ops@x.example",
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for spec, field := range map[string]string{
		"https://chat.example/hook?key=hush":           "kind",
		"slack=chat.example/hush":                      "url",
		"slack=ftp://chat.example/hush":                "url",
		"slack=https://chat.example/hush#min=loud":     "min_severity",
		"slack=https://chat.example/hush#lang=fr":      "lang",
		"slack=https://chat.example/#sekret=hush":      "",
		"webhook=https://x.example#secret=whsec_hush!": "secret",
		"email=smtp://mail.example#from=a@x.example":   "to",
	} {
		_, err := incident.ParseChannel(spec)
		if problems := problem.All(err); len(problems) != 1 || problems[0].Field != field || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want one problem on %q that quotes nothing", spec, err, field)
		}
	}
}
