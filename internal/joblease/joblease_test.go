package joblease_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/joblease"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestMain(m *testing.M) { testserver.Main(m) }

// compete runs the job until the returned function is called or the test ends.
func compete(t *testing.T, db *database.DB, job func(context.Context)) (leases *joblease.Leases, stop func()) {
	t.Helper()
	leases = joblease.New(db, testserver.Logger(t))
	leases.Term = time.Second
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { leases.Run(ctx, "job", job) })
	t.Cleanup(running.Wait)
	return leases, cancel
}

func TestAJobRunsOnOneInstanceAndMovesOn(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		var running atomic.Int32
		started := make(chan int, 100)
		var stops []func()
		for instance := range 3 {
			_, stop := compete(t, db, func(ctx context.Context) {
				if running.Add(1) > 1 {
					t.Error("two instances ran the job at once")
				}
				defer running.Add(-1)
				started <- instance
				<-ctx.Done()
			})
			stops = append(stops, stop)
		}
		// On a busy machine a lease may run out, so an instance may start twice.
		for hasRun := map[int]bool{}; len(hasRun) < len(stops); {
			instance := <-started
			hasRun[instance] = true
			stops[instance]()
		}
	})
}

func TestADeadHoldersLeaseIsWaitedOut(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		expiry := db.Now().Add(500 * time.Millisecond)
		testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases (name, holder, expires_at) VALUES ('job', 'dead', ?)", expiry).Error)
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

func TestAJobThatMakesNoProgressLosesItsLease(t *testing.T) {
	t.Parallel()
	for name, stall := range map[string]func(t *testing.T) error{
		"its rounds fail":       func(*testing.T) error { return errors.New("no answer") },
		"a round never returns": func(t *testing.T) error { <-t.Context().Done(); return t.Context().Err() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := testserver.MariaDB(t)
			jobOf := func(round func(context.Context) error) func(context.Context) {
				work := loop.Loop{Name: "work", Every: 10 * time.Millisecond, Timeout: 10 * time.Millisecond, Log: testserver.Logger(t)}
				return func(ctx context.Context) { work.Run(ctx, round) }
			}
			sick, _ := compete(t, db, jobOf(func(context.Context) error { return stall(t) }))
			stalls := func(leases *joblease.Leases) []joblease.Stall {
				stalls, err := leases.Stalled(t.Context())
				testserver.Must(t, err)
				return stalls
			}
			testserver.Eventually(t, "the stall to be reported", func() bool { return len(stalls(sick)) == 1 })
			if got := stalls(joblease.New(db, testserver.Logger(t))); got != nil {
				t.Errorf("an instance with the job switched off reports %v", got)
			}

			var worked atomic.Bool
			compete(t, db, jobOf(func(context.Context) error { worked.Store(true); return nil }))
			testserver.Eventually(t, "the stall to end", func() bool { return len(stalls(sick)) == 0 })
			if !worked.Load() {
				t.Error("the stall ended before the job had worked")
			}
		})
	}
}

func TestAnInstanceOfTheFirstReleaseGivesWayAtTheEndOfItsTerm(t *testing.T) {
	t.Parallel()
	testserver.EachDatabase(t, func(t *testing.T, db *database.DB) {
		expiry := db.Now().Add(time.Second)
		testserver.Must(t, db.Exec("INSERT INTO shelflife_job_leases (name, holder, expires_at) VALUES ('job', 'released', ?)", expiry).Error)
		started := make(chan time.Time, 100)
		compete(t, db, func(ctx context.Context) {
			started <- db.Now()
			<-ctx.Done()
		})
		testserver.Eventually(t, "the released instance's renewal to fail", func() bool {
			next := db.Now().Add(time.Second)
			renewal := db.Exec("UPDATE shelflife_job_leases SET expires_at = ? WHERE holder = 'released'", next)
			if testserver.Must(t, renewal.Error); renewal.RowsAffected == 1 {
				expiry = next
			}
			return renewal.RowsAffected == 0
		})
		if at := <-started; at.Before(expiry) {
			t.Errorf("the job started %v before the released instance's term ended", expiry.Sub(at))
		}
	})
}
