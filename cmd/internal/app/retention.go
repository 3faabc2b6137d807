package app

import (
	"context"
	"time"
)

// RetentionFlags say how long passing records are kept. History and the audit
// log are kept for ever.
type RetentionFlags struct {
	KeepDrafts     time.Duration `default:"168h" help:"How long drafts and uploads that were never applied are kept. 0 keeps them for ever, as it does below."`
	KeepIncidents  time.Duration `default:"2160h" help:"How long resolved incidents are kept."`
	KeepDeliveries time.Duration `default:"720h" help:"How long the delivery log is kept."`
	KeepSamples    time.Duration `default:"168h" help:"How long the charts' samples are kept."`
}

const pruneInterval = 10 * time.Minute

// retain keeps deleting what is older than keep. prune must be safe to run on
// several instances at once.
func (a *App) retain(what string, keep time.Duration, prune func(ctx context.Context, before time.Time) error) {
	if keep > 0 {
		a.background(a.every(pruneInterval, "delete old "+what, func(ctx context.Context) error {
			return prune(ctx, a.db.Now().Add(-keep))
		}))
	}
}
