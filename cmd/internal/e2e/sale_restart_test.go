package e2e

import (
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
)

func TestASaleStartsOnTimeAfterARestart(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		before := site.Seed(2).Start()
		soon, later := time.Now().Add(4*time.Second), time.Now().Add(time.Hour)
		submitPrice(t, before, batch.Spec{StartsAt: &soon}, "1", 1)
		submitPrice(t, before, batch.Spec{StartsAt: &later}, "1", 2)
		cacheProducts(t, before, 1, 2)
		before.Stop()

		after := site.Start()
		after.Price(1)               // so that the switch has a cached copy to get past
		time.Sleep(time.Until(soon)) // the time itself is what is tested
		for id, want := range map[int64]string{1: "1.00", 2: catalog.Sample(2).PriceText()} {
			if got := after.Price(id); got != want {
				t.Errorf("product %d costs %s, want %s", id, got, want)
			}
		}
	})
}
