package app

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
)

// RetentionFlags say how long passing records are kept. History and the audit
// log are kept for ever.
type RetentionFlags struct {
	KeepDrafts       time.Duration `default:"168h" help:"How long drafts and uploads that were never applied are kept. 0 keeps them for ever, as it does below."`
	KeepBatchDetails time.Duration `default:"2160h" help:"How long a confirmed batch keeps each product's visible_by, and the rows that changed nothing."`
	KeepIncidents    time.Duration `default:"2160h" help:"How long resolved incidents are kept."`
	KeepDeliveries   time.Duration `default:"720h" help:"How long the delivery log is kept."`
	KeepSamples      time.Duration `default:"168h" help:"How long the charts' samples are kept."`
}

const (
	pruneEvery = 10 * time.Minute
	// pruneTimeout is long, for the first round after a shorter retention is set.
	pruneTimeout = 5 * time.Minute
)

// retain keeps deleting what is older than keep. prune must be safe to run on
// several instances at once.
func retain(life *lifecycle, db *database.DB, what string, keep time.Duration, prune func(ctx context.Context, before time.Time) error) {
	if keep > 0 {
		life.repeat(loop.Loop{Name: "prune_" + what, Every: pruneEvery, Timeout: pruneTimeout}, func(ctx context.Context) error {
			return prune(ctx, db.Now().Add(-keep))
		})
	}
}
