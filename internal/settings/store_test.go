package settings

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/audit"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

func withTTL(ttl time.Duration) Settings {
	s := Defaults()
	s.TTL, s.Jitter = ttl, 0
	return s
}

func open(t *testing.T, db *database.DB, flags Settings, format string) *Store {
	t.Helper()
	store, err := Open(t.Context(), db, flags, Cache{Format: format, CheckLifetimes: func(Lifetimes) error { return nil }}, testserver.Logger(t))
	testserver.Must(t, err)
	return store
}

func largest(t *testing.T, s *Store) Largest {
	t.Helper()
	l, err := s.Largest(t.Context())
	testserver.Must(t, err)
	return l
}

func TestSavedSettingsOverrideEveryInstancesFlags(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		a, b := open(t, db, withTTL(time.Minute), "v1"), open(t, db, withTTL(time.Hour), "v1")
		next := withTTL(5 * time.Second)
		next.TimeZone = "Asia/Shanghai"
		testserver.Must(t, a.Save(t.Context(), next, 0, "mei"))
		testserver.Must(t, b.Sync(t.Context()))

		for _, s := range []*Store{a, b, open(t, db, Defaults(), "v1")} {
			if got := s.Current(); got.TTL != next.TTL || got.Location().String() != next.TimeZone {
				t.Errorf("in force: %+v", got)
			}
		}
		entries, err := audit.Search(t.Context(), db, audit.Query{Area: audit.Settings, Limit: 10})
		testserver.Must(t, err)
		if len(entries) != 2 || entries[0].Actor != "mei" || entries[0].What.String() != "Changed the setting ttl from 60 to 5" {
			t.Errorf("audit log: %+v", entries)
		}
	})
}

func TestStaleFormIsAConflict(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		s := open(t, db, Defaults(), "v1")
		for revision := range int64(2) {
			testserver.Must(t, s.Save(t.Context(), withTTL(time.Minute), revision, "first"))
			if err := s.Save(t.Context(), withTTL(time.Hour), revision, "second"); !problem.HasCode(err, "stale_settings") {
				t.Errorf("second save of revision %d: %v", revision, err)
			}
		}
		if got := s.Current().TTL; got != time.Minute {
			t.Errorf("TTL = %v", got)
		}
	})
}

func TestLargestRemembersLifetimesUntilTheirEntriesAreGone(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		long := withTTL(time.Hour)
		long.LocalLag = 5 * time.Second
		open(t, db, long, "v0")
		s := open(t, db, withTTL(time.Minute), "v1")
		if got, want := largest(t, s), (Largest{TTL: time.Hour, LocalLag: 5 * time.Second, MixedFormats: true}); got != want {
			t.Errorf("while both run: %+v", got)
		}

		stopped := func(ago time.Duration) {
			then := db.Now().Add(-ago)
			testserver.Must(t, db.Where("format = 'v0'").Updates(&lifetimeRecord{UsedUntil: then, NeededUntil: then.Add(time.Hour)}).Error)
		}
		stopped(20 * time.Minute)
		if got := largest(t, s); got.TTL.Round(time.Minute) != 40*time.Minute || got.LocalLag != time.Second {
			t.Errorf("20 minutes after the other stopped: %+v", got)
		}
		stopped(2 * time.Hour)
		if got, want := largest(t, s), (Largest{TTL: time.Minute, LocalLag: time.Second}); got != want {
			t.Errorf("after its entries expired: %+v", got)
		}
	})
}

func TestLifetimesAreNotUsedUntilRecorded(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	a, b := open(t, db, Defaults(), "v1"), open(t, db, Defaults(), "v1")
	testserver.Must(t, a.Save(t.Context(), withTTL(time.Hour), 0, "mei"))
	testserver.Must(t, db.Exec("DROP TABLE shelflife_lifetime_records").Error)
	if err := b.Sync(t.Context()); err == nil || b.Lifetimes() != Defaults().Lifetimes {
		t.Errorf("using %+v, error %v", b.Lifetimes(), err)
	}
}

func TestPausedInstanceUsesTheShortestLifetimes(t *testing.T) {
	t.Parallel()
	s := open(t, testserver.SQLite(t), Defaults(), "v1")
	s.cutOff(time.Hour)
	if got := s.Lifetimes(); got != (Lifetimes{TTL: time.Second}) || !s.Stale() {
		t.Errorf("after the pause: %+v", got)
	}
	testserver.Must(t, s.Sync(t.Context()))
	if got := s.Lifetimes(); got != Defaults().Lifetimes {
		t.Errorf("after catching up: %+v", got)
	}
}

func TestFallingToTheShortestLifetimesIsLogged(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	s := open(t, db, Defaults(), "v1")
	testserver.Must(t, db.Exec("DROP TABLE shelflife_saved_settings").Error)
	s.inUse.Load().read = time.Now().Add(-trustFor - time.Second)

	ctx, stop := context.WithTimeout(t.Context(), testserver.Patience)
	defer stop()
	var logged strings.Builder
	s.log = slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		stop() // at the first line
		return attr
	}}))
	if s.Run(ctx); !strings.Contains(logged.String(), "entries live for 1s") {
		t.Errorf("logged %q", logged.String())
	}
}
