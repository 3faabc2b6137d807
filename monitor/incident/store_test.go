package incident_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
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
