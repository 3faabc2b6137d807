package origin_test

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/origin"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func open(t *testing.T, db *database.DB) *origin.Registry {
	registry, err := origin.Open(t.Context(), db, func() time.Duration { return time.Minute })
	testserver.Must(t, err)
	return registry
}

func TestAnotherFileIsACopy(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	a, b, copied := open(t, db), open(t, db), open(t, testserver.SQLite(t))
	if !a.Accepts(b.Own(), 0) || a.Accepts(copied.Own(), 0) {
		t.Fatalf("the origins are %x, %x and the copy's %x", a.Own(), b.Own(), copied.Own())
	}
	testserver.Eventually(t, "the copy to be reported", func() bool { return a.Sync(t.Context()) == nil && a.MetCopy() })
}

func TestTheServerBeforeARestoreIsNoCopy(t *testing.T) {
	t.Parallel()
	lost := open(t, testserver.SQLite(t))
	stored := time.Now()
	restored := open(t, testserver.SQLite(t))
	for range 3 {
		if restored.Accepts(lost.Own(), time.Since(stored)) {
			t.Fatal("an entry from before the restore is served")
		}
		testserver.Must(t, restored.Sync(t.Context()))
	}
	if restored.MetCopy() {
		t.Error("the restore was taken for a copy")
	}
}

func TestARestartedServerIsNoCopy(t *testing.T) {
	t.Parallel()
	server := testserver.StartMariaDB(t)
	db := testserver.OpenDatabase(t, database.Config{URL: server.NewDatabase(t)})
	a, b := open(t, db), open(t, db)
	before := a.Own()
	time.Sleep(time.Second) // a server is known by the second of its start
	server.Terminate()
	server.Restart(t)

	testserver.Eventually(t, "the new origin", func() bool { return a.Sync(t.Context()) == nil && a.Own() != before })
	if b.Accepts(a.Own(), 0) {
		t.Fatal("b knows the new origin before it has synced")
	}
	for range 3 {
		testserver.Must(t, b.Sync(t.Context()))
	}
	if !b.Accepts(a.Own(), 0) || !b.Accepts(before, 0) || b.MetCopy() {
		t.Error("one database's entries were taken for a copy's")
	}
}

// unnamed is the origin of the first release's entries.
const unnamed = 0

func recordFirstRelease(t *testing.T, db *database.DB) {
	testserver.Must(t, db.Exec("INSERT INTO shelflife_lifetime_records (longest_ttl, local_lag, format, used_until, needed_until) VALUES (?, 0, '', ?, ?)",
		time.Hour, db.Now(), db.Now().Add(time.Hour)).Error)
}

func TestAnEntryOfTheFirstReleaseIsACopysUnlessThatRanHere(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	registry := open(t, db)
	if registry.Accepts(unnamed, 0) {
		t.Fatal("it is accepted with no such instance on record")
	}
	testserver.Eventually(t, "the copy to be reported", func() bool { return registry.Sync(t.Context()) == nil && registry.MetCopy() })

	recordFirstRelease(t, db)
	testserver.Must(t, registry.Sync(t.Context()))
	if !registry.Accepts(unnamed, 0) {
		t.Error("it is refused during an upgrade")
	}
}

func TestTheFirstReleaseIsNoCopyJustAfterItsRecordHasLapsed(t *testing.T) {
	t.Parallel()
	db := testserver.SQLite(t)
	recordFirstRelease(t, db)
	registry := open(t, db)
	testserver.Must(t, db.Exec("DELETE FROM shelflife_lifetime_records").Error)
	for range 4 {
		testserver.Must(t, registry.Sync(t.Context()))
		if registry.Accepts(unnamed, 0) || registry.MetCopy() {
			t.Fatal("its entry is served, or taken for a copy's")
		}
	}
}
