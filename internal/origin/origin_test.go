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
	if !a.Accepts(b.Own()) || a.Accepts(copied.Own()) {
		t.Fatalf("the origins are %x, %x and the copy's %x", a.Own(), b.Own(), copied.Own())
	}
	testserver.Eventually(t, "the copy to be reported", func() bool { return a.Sync(t.Context()) == nil && a.MetCopy() })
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
	if b.Accepts(a.Own()) {
		t.Fatal("b knows the new origin before it has synced")
	}
	for range 3 {
		testserver.Must(t, b.Sync(t.Context()))
	}
	if !b.Accepts(a.Own()) || !b.Accepts(before) || b.MetCopy() {
		t.Error("one database's entries were taken for a copy's")
	}
}
