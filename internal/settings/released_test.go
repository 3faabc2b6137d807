package settings

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestTheFirstReleaseIsNoticedInASharedRecord(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		renewAndWant := func(want bool) {
			t.Helper()
			for range 2 {
				testserver.Must(t, (&Store{db: db}).record(db.DB, Defaults().Lifetimes))
				if got, err := FirstReleaseRunning(t.Context(), db); got != want || err != nil {
					t.Fatalf("running: %v, %v", got, err)
				}
			}
		}
		renewAndWant(false)
		for _, left := range []time.Duration{time.Hour, -time.Second} {
			testserver.Must(t, db.Exec("UPDATE shelflife_lifetime_records SET used_until = ?", db.Now().Add(left)).Error)
			renewAndWant(left > 0)
		}
	})
}

func TestTheFirstReleasesEntriesCountUntilTheyExpire(t *testing.T) {
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		lifetimes := Defaults().Lifetimes
		renew := func() { testserver.Must(t, (&Store{db: db}).record(db.DB, lifetimes)) }
		want := func(want bool) {
			t.Helper()
			if got, err := FirstReleaseCached(t.Context(), db); got != want || err != nil {
				t.Fatalf("cached: %v, %v", got, err)
			}
		}
		renew()
		want(false)
		for _, stopped := range []time.Duration{time.Minute, time.Hour} {
			testserver.Must(t, db.Exec("UPDATE shelflife_lifetime_records SET used_until = ?", db.Now().Add(-stopped)).Error)
			want(true)
			renew()
			want(stopped < lifetimes.LongestTTL())
		}
	})
}
