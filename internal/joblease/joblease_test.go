package joblease_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// compete runs the job until the returned function is called or the test ends.
func compete(t *testing.T, db *database.DB, job func(context.Context)) (stop func()) {
	t.Helper()
	leases := joblease.New(db, testserver.Logger(t))
	leases.Term = 2 * time.Second
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { leases.Run(ctx, "job", job) })
	t.Cleanup(running.Wait)
	return cancel
}

func TestAJobRunsOnOneInstanceAndMovesOn(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		var running atomic.Int32
		started := make(chan int, 100)
		var stops []func()
		for instance := range 3 {
			stops = append(stops, compete(t, db, func(ctx context.Context) {
				if running.Add(1) > 1 {
					t.Error("two instances ran the job at once")
				}
				defer running.Add(-1)
				started <- instance
				<-ctx.Done()
			}))
		}
		for range stops {
			stops[<-started]()
		}
	})
}

func TestADeadHoldersLeaseIsWaitedOut(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		expiry := db.Now().Add(time.Second)
		testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases VALUES ('job', 'dead', ?)", expiry).Error)
		started := make(chan time.Time, 100)
		compete(t, db, func(context.Context) { started <- db.Now() })
		if at := <-started; at.Before(expiry) {
			t.Errorf("the job started %v before the lease ran out", expiry.Sub(at))
		}
	})
}

func TestTheJobStopsWhenTheDatabaseHangs(t *testing.T) {
	t.Parallel()
	server := testserver.StartMariaDB(t)
	db := testserver.OpenDatabase(t, database.Config{URL: server.NewDatabase(t)})
	var running atomic.Bool
	compete(t, db, func(ctx context.Context) {
		running.Store(true)
		defer running.Store(false)
		<-ctx.Done()
	})
	testserver.Eventually(t, "the job to start", running.Load)
	server.Freeze()
	testserver.Eventually(t, "the job to stop", func() bool { return !running.Load() })
	server.Thaw()
	testserver.Eventually(t, "the job to start again", running.Load)
}
