package e2e

import (
	"regexp"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestBatchesFromBeforeTheUpgradeArePrunedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	pruned := regexp.MustCompile(`loop="prune_batch_details"\} [1-9]`)
	for name, open := range map[string]func(testing.TB) *apptest.Site{"sqlite": apptest.Embedded, "mysql": apptest.Production} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := open(t).Seed(1)
			instance := startPatient(site, "--local-lag", "10ms")
			db := instance.DB()
			yearsAgo := func(years int) time.Time { return db.Now().AddDate(-years, 0, 0) }
			applied := func(price string, at time.Time) int64 {
				id := submitPrice(t, instance, batch.Spec{}, price, 1)
				awaitProgress(t, instance, id, "confirmation", publish.Progress.Done)
				testserver.Must(t, db.Exec("UPDATE shelflife_promises SET applied_at = ?, ceiling_at = ? WHERE batch_id = ?", at.UnixMicro(), at.UnixMicro(), id).Error)
				return id
			}
			before, after := applied("7", yearsAgo(3)), applied("8", yearsAgo(1))
			testserver.Must(t, db.Exec("UPDATE shelflife_migrations SET tstamp = ?", yearsAgo(2)).Error)

			for _, flags := range [][]string{nil, {"--keep-batch-details=2160h"}} {
				instance.Stop()
				instance = startPatient(site, flags...)
				testserver.Eventually(t, "a round of pruning", func() bool { return pruned.MatchString(instance.Visitor().Get("/metrics").Body) })
				for id, want := range map[int64]bool{before: flags != nil, after: true} {
					if progress, err := instance.Publisher().Progress(t.Context(), id); err != nil || progress.Pruned != want {
						t.Errorf("with %v, batch %d is %+v (%v)", flags, id, progress, err)
					}
				}
			}
		})
	}
}
