package app

import (
	"context"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestAStallThatAReplicaShowsIsNotReported(t *testing.T) {
	db := testserver.OpenDatabase(t, database.Config{URL: testserver.StartMariaDB(t).NewDatabase(t)})
	testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases (name, holder, expires_at, stalled_at) VALUES ('publish', '2:other', ?, ?)",
		db.Now().Add(time.Hour), db.Now().Add(-time.Minute)).Error)
	leases := joblease.New(db, testserver.Logger(t))
	ended, end := context.WithCancel(t.Context())
	end()
	leases.Run(ended, "publish", nil) // only the jobs that an instance competes for count
	check := checkJobs(db, leases, func(context.Context) error { return nil })

	if check(t.Context()) == nil {
		t.Fatal("the stall is not reported on a primary")
	}
	testserver.Must(t, db.Exec("SET GLOBAL read_only = 1").Error)
	if err := check(t.Context()); err != nil {
		t.Error(err)
	}
}
