package incident_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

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

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if !problem.HasCode(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

func TestRespondingToIncidents(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, store := t.Context(), incident.NewStore(db)
		desk, _ := startDesk(t, db, alone)
		await := func(id, count int64) (found incident.Incident) {
			testserver.Eventually(t, fmt.Sprint("incident ", id), func() bool {
				found, _ = store.Get(ctx, id)
				return found.Count == count
			})
			return found
		}
		evidence := incident.Evidence{
			Keys: []string{"商品:1"}, Callers: []incident.Caller{{Known: true, Addr: "10.0.0.7:5000"}},
			Detail: i18n.Phrase{Text: "The error was: %s", Args: []string{"x"}}, Fix: "true", BatchID: 4, HealsBy: db.Now(),
		}
		desk.Report(incident.Report{Kind: incident.Late, Evidence: evidence})
		if diff := cmp.Diff(evidence, await(1, 1).Evidence); diff != "" {
			t.Error(diff)
		}

		testserver.Must(t, store.Acknowledge(ctx, 1, "editor"))
		if got := await(1, 1); got.State() != incident.Acknowledged || got.AcknowledgedBy != "editor" || got.Unseen() {
			t.Errorf("acknowledged: %+v", got)
		}
		desk.Report(incident.Report{Kind: incident.Late})
		if got := await(1, 2); got.State() != incident.Acknowledged || !got.Unseen() {
			t.Errorf("after one more event: %+v", got)
		}
		testserver.Must(t, store.Resolve(ctx, 1, "editor"))
		desk.Report(incident.Report{Kind: incident.Late})
		await(2, 1)

		desk.Begin(incident.Report{Kind: incident.Blind})
		await(3, 1)
		wantCode(t, store.Resolve(ctx, 3, "editor"), "still_going_on")
		wantCode(t, store.Acknowledge(ctx, 4, "editor"), "incident_not_found")

		for filter, want := range map[incident.Filter][]int64{
			{State: incident.Open}: {3, 2}, {State: incident.Resolved}: {1}, {State: incident.Acknowledged}: nil,
			{Kind: incident.Late}: {2, 1}, {Before: 3, Limit: 1}: {2}, {Since: db.Now().Add(time.Hour)}: nil,
		} {
			var got []int64
			for _, found := range list(t, store, filter) {
				got = append(got, found.ID)
			}
			if !cmp.Equal(got, want) {
				t.Errorf("%+v lists %v, want %v", filter, got, want)
			}
		}

		testserver.Must(t, store.Prune(ctx, db.Now().Add(time.Hour)))
		if kept := list(t, store, incident.Filter{}); len(kept) != 2 || kept[1].ID != 2 {
			t.Errorf("pruning kept %+v", kept)
		}
	})
}

func TestSilences(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, store := t.Context(), incident.NewStore(db)
		wantCode(t, store.Silence(ctx, incident.Delete, 8*24*time.Hour, "editor"), "bad_silence")
		wantCode(t, store.Silence(ctx, "deletes", time.Hour, "editor"), "bad_kind")
		for want, length := range []time.Duration{0, time.Hour, 0} {
			testserver.Must(t, store.Silence(ctx, incident.Delete, length, "editor"))
			if silences, err := store.Silences(ctx); err != nil || len(silences) != want%2 {
				t.Errorf("after a silence of %v: %+v, %v", length, silences, err)
			}
		}
	})
}

func TestChannelsKeepTheirSecrets(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		ctx, store := t.Context(), incident.NewStore(db)
		desk, _ := startDesk(t, db, alone)
		receiver := notifytest.StartHTTP(t, notify.DingTalk)
		id := addChannel(t, store, receiver.Target)

		listed, err := store.Channel(ctx, id)
		testserver.Must(t, err)
		_, err = store.AddChannel(ctx, incident.Channel{Name: listed.Name, Target: receiver.Target, MinSeverity: incident.Info, Lang: i18n.English}, "admin")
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
