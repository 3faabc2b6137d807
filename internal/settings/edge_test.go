package settings

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func withEdge(edgeTTL, localLag time.Duration) Settings {
	s := withTTL(time.Hour)
	s.EdgeTTL, s.LocalLag = edgeTTL, localLag
	return s
}

func TestAnEdgeTTLCountsUntilItsAnswersAreGone(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		const edgeLag = 10*time.Minute + time.Second + EdgeMargin
		open(t, db, withEdge(10*time.Minute, time.Second), "v1")
		other := open(t, db, withEdge(0, time.Second), "v1")
		if got, want := largest(t, other), (Largest{TTL: time.Hour, LocalLag: time.Second, EdgeLag: edgeLag}); got != want {
			t.Errorf("while both run: %+v", got)
		}
		var ofFirstRelease time.Duration
		testserver.Must(t, db.Raw("SELECT MAX(local_lag) FROM shelflife_lifetime_records").Scan(&ofFirstRelease).Error)
		if ofFirstRelease != edgeLag {
			t.Errorf("the first release would allow for a lag of %v", ofFirstRelease)
		}

		for ago, want := range map[time.Duration]time.Duration{4 * time.Minute: 6 * time.Minute, 11 * time.Minute: 0} {
			then := db.Now().Add(-ago)
			testserver.Must(t, db.Where("format = ?", edgeFormat).Updates(&lifetimeRecord{UsedUntil: then, NeededUntil: then.Add(edgeLag)}).Error)
			if got := largest(t, other).EdgeLag; got.Round(2*time.Minute) != want {
				t.Errorf("%v after its last use: %v", ago, got)
			}
		}
	})
}

func TestAnEdgeTTLFallsAtOnceAndRisesAfterALocalLag(t *testing.T) {
	t.Parallel()
	s := open(t, testserver.SQLite(t), withEdge(20*time.Second, time.Minute), "v1")
	want := func(when string, ttl time.Duration) {
		t.Helper()
		if got := s.Edge().TTL; got != ttl {
			t.Errorf("%s: %v, want %v", when, got, ttl)
		}
	}
	want("at the start", 20*time.Second)
	testserver.Must(t, s.Save(t.Context(), withEdge(5*time.Second, time.Minute), 0, "mei"))
	want("once lowered", 5*time.Second)
	testserver.Must(t, s.Save(t.Context(), withEdge(30*time.Second, 0), 1, "mei"))
	testserver.Must(t, s.Sync(t.Context()))
	want("while copies of the former lag remain", 5*time.Second)
	s.inUse.Load().edgeHold.until = time.Now()
	want("after that", 30*time.Second)
	s.inUse.Load().read = time.Now().Add(-trustFor - time.Second)
	want("after a pause", 0)
}

func TestASettingThatWasNeverSavedComesFromItsFlag(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		testserver.Must(t, db.Exec(`INSERT INTO shelflife_saved_settings (id, revision, document) VALUES (1, 1, '{"ttl":60000000000}')`).Error)
		s := open(t, db, withEdge(time.Second, 0), "v1")
		if got := s.Current(); got.TTL != time.Minute || got.EdgeTTL != time.Second {
			t.Errorf("in force: %+v", got)
		}
		testserver.Must(t, s.Save(t.Context(), withEdge(0, 0), 1, "mei"))
		if got := s.Current().EdgeTTL; got != 0 {
			t.Errorf("saved as off, the edge TTL is %v", got)
		}
	})
}
