package samples

import (
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/metrics"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func TestPointsAddUpInstancesAndLeaveGaps(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		store, from := NewStore(db), db.Now().Add(-time.Hour).Truncate(time.Hour)
		testserver.Must(t, db.Create([]sample{
			{Slot: from.Unix(), Instance: "a", Counts: Counts{Requests: 100, RedisAnswers: 90, DatabaseAnswers: 10, P99Seconds: 0.2}},
			{Slot: from.Unix(), Instance: "b", Counts: Counts{Requests: 50, LocalAnswers: 100, P99Seconds: 0.1}},
			{Slot: from.Unix() + 10, Instance: "a", Counts: Counts{Requests: 150}},
		}).Error)

		fine, err := store.Between(t.Context(), from, from.Add(time.Minute))
		testserver.Must(t, err)
		if p := fine[0]; len(fine) != 12 || p.Instances != 2 || p.PerSecond(p.Requests) != 30 || p.Share(p.Hits()) != 0.95 || p.P99Seconds != 0.2 {
			t.Errorf("the first of %d points is %+v", len(fine), p)
		}
		if p := fine[1]; !math.IsNaN(p.PerSecond(p.Requests)) {
			t.Errorf("a span with no samples is %+v, want a gap", p)
		}

		coarse, err := store.Between(t.Context(), from, from.Add(time.Hour))
		testserver.Must(t, err)
		if p := coarse[0]; p.Span != 15*time.Second || p.PerSecond(p.Requests) != 20 {
			t.Errorf("over an hour, the first point is %+v", p)
		}

		testserver.Must(t, store.Prune(t.Context(), from.Add(Interval)))
		if p, err := store.Recent(t.Context(), 3*time.Hour); err != nil || p.Requests != 150 {
			t.Errorf("after pruning, Recent = %+v, %v", p, err)
		}
	})
}

func TestASampleIsTheDifferenceOfTwoTotals(t *testing.T) {
	m := metrics.New(testserver.SQLite(t).Pool())
	m.CustomerRequest("/api/v1/products/:id", http.StatusServiceUnavailable, time.Second)
	before := m.Totals()
	for range 98 {
		m.CustomerRequest("/api/v1/products/:id", http.StatusOK, 0)
		m.Answered(cachesvc.TierLocal)
	}
	for range 2 {
		m.CustomerRequest("/api/v1/products/:id", http.StatusServiceUnavailable, 500*time.Millisecond)
	}
	m.CustomerRequest("/healthz", http.StatusOK, time.Second)
	m.Loaded(7, time.Millisecond, nil)

	// The 99th of 100 is the first of two in the bucket from 0.25 to 0.5 s.
	want := Counts{Requests: 100, Errors: 2, LocalAnswers: 98, Queries: 1, ProductsRead: 7, LatencySeconds: 1, P99Seconds: 0.375}
	if got := difference(before, m.Totals()); got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestSamplesOutlastADatabaseOutage(t *testing.T) {
	server := testserver.StartMariaDB(t)
	db := testserver.OpenDatabase(t, database.Config{URL: server.NewDatabase(t)})
	store := NewStore(db)
	recorder := NewRecorder(store, metrics.New(db.Pool()))
	recorder.measured <- sample{Slot: recorder.slot() - 60, Counts: Counts{Errors: 9}}

	server.Kill()
	if recorder.Flush(t.Context()) == nil {
		t.Fatal("Flush worked with no database")
	}
	server.Restart(t)
	testserver.Eventually(t, "a flush to work", func() bool { return recorder.Flush(t.Context()) == nil })
	if p, err := store.Recent(t.Context(), time.Hour); err != nil || p.Errors != 9 {
		t.Errorf("Recent = %+v, %v", p, err)
	}
}
