package app

import (
	"context"
	"time"

	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
)

// RetentionFlags say how long temporary records are kept. History and the audit
// log are kept for ever.
type RetentionFlags struct {
	KeepDrafts       time.Duration  `default:"168h" help:"How long drafts and uploads that were never applied are kept. 0 keeps them for ever, as it does below."`
	KeepBatchDetails *time.Duration `placeholder:"2160h" help:"How long a confirmed batch keeps each product's visible_by, and the rows that changed nothing. Without this flag, 2160h, but for ever if it was applied before the upgrade from the first release."`
	KeepIncidents    time.Duration  `default:"2160h" help:"How long resolved incidents are kept."`
	KeepDeliveries   time.Duration  `default:"720h" help:"How long the delivery log is kept."`
	KeepSamples      time.Duration  `default:"168h" help:"How long the charts' samples are kept."`
}

const (
	pruneEvery = 10 * time.Minute
	// pruneTimeout is long, for the first round after a shorter retention is set.
	pruneTimeout = 5 * time.Minute

	defaultKeepBatchDetails = 90 * 24 * time.Hour
	// batchPruningMigration came with the first release that prunes batches.
	batchPruningMigration = 111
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

// retainBatchDetails leaves alone what was applied before the upgrade, unless the
// flag is given: an upgrade by itself must delete nothing that was kept for ever.
func retainBatchDetails(life *lifecycle, db *database.DB, keep *time.Duration, publisher *publish.Publisher) {
	if keep != nil {
		retain(life, db, "batch_details", *keep, func(ctx context.Context, before time.Time) error {
			return publisher.Prune(ctx, time.Time{}, before)
		})
		return
	}
	retain(life, db, "batch_details", defaultKeepBatchDetails, func(ctx context.Context, before time.Time) error {
		upgraded, err := db.MigratedAt(ctx, batchPruningMigration)
		if err != nil {
			return err
		}
		return publisher.Prune(ctx, upgraded.Add(time.Second), before)
	})
}
