package app

import (
	"context"
	"fmt"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/joblease"
)

// stallGrace gives other instances their turn at a stalled job before anyone is told.
const stallGrace = 30 * time.Second

// checkWrites fails while the database answers but takes no writes. One that is
// down, or read-only, has an incident of its own.
func checkWrites(db *database.DB) func(context.Context) error {
	return func(ctx context.Context) error {
		if answers := db.Pool().PingContext(ctx) == nil; !answers {
			return nil
		}
		if err := db.CheckWrites(ctx); !database.IsUnreachable(err) {
			return err
		}
		return nil
	}
}

// checkJobs fails when a job has stayed stalled while Redis and the database answered.
// A lagging replica may show a stall that has long ended.
func checkJobs(db *database.DB, leases *joblease.Leases, pingRedis func(context.Context) error) func(context.Context) error {
	var lastOutage time.Time
	return func(ctx context.Context) error {
		stalls, err := leases.Stalled(ctx)
		if answers := err == nil && (len(stalls) == 0 || pingRedis(ctx) == nil && db.CheckPrimary(ctx) == nil); !answers {
			lastOutage = time.Now()
		}
		for _, stall := range stalls {
			if min(db.Now().Sub(stall.Since), time.Since(lastOutage)) > stallGrace {
				return fmt.Errorf("the job %q has made no progress since %s", stall.Job, stall.Since.Format(time.RFC3339))
			}
		}
		return nil
	}
}
