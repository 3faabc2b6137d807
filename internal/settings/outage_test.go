package settings

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// cutOff makes it seem that an instance last reached the database some time ago.
func (s *Store) cutOff(ago time.Duration) {
	inUse := s.inUse.Load()
	inUse.read, inUse.recorded = time.Now().Add(-ago), time.Now().Add(-ago)
}

func TestAnInstanceThatIsCutOffKeepsItsLagForAWhile(t *testing.T) {
	t.Parallel()
	flags := Defaults()
	flags.StaleIfError = time.Hour
	s := open(t, testserver.SQLite(t), flags, "v1")
	for ago, lag := range map[time.Duration]time.Duration{trustFor + time.Second: time.Second, lagKeptFor + time.Second: 0} {
		s.cutOff(ago)
		if got, want := s.Lifetimes(), (Lifetimes{TTL: time.Second, LocalLag: lag, StaleIfError: time.Hour}); got != want || !s.Stale() {
			t.Errorf("after %v: %+v", ago, got)
		}
	}
	s.CatchUp(t.Context())
	if got := s.Lifetimes(); got != flags.Lifetimes {
		t.Errorf("after catching up: %+v", got)
	}
}

func TestPromisesAllowForTheLagOfAnInstanceThatIsCutOff(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		long := withTTL(time.Minute)
		long.LocalLag = 5 * time.Second
		open(t, db, long, "v0")
		var records []lifetimeRecord
		testserver.Must(t, db.Find(&records).Error)
		other := open(t, db, withTTL(time.Second), "v1")

		for ago, lag := range map[time.Duration]time.Duration{lagKeptFor - time.Minute: long.LocalLag, lagKeptFor + time.Minute: time.Second} {
			for _, r := range records {
				r.UsedUntil, r.NeededUntil = r.UsedUntil.Add(-ago), r.NeededUntil.Add(-ago)
				testserver.Must(t, upsertRecord(db.WithContext(t.Context()), r))
			}
			if got, want := largest(t, other), (Largest{TTL: time.Second, LocalLag: lag}); got != want {
				t.Errorf("%v after it was last heard of: %+v", ago, got)
			}
		}
	})
}
