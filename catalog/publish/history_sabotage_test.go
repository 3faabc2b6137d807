package publish_test

import (
	"context"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/cachetest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// TestHistoryCatchesSabotage forces the race that each safeguard is there for.
// The judge must pass it with the safeguard, and fail it without.
func TestHistoryCatchesSabotage(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		race     func(*history, *instance)
		sabotage func(*rig)
	}{
		"a fill has no fence":        {fillOutlastsItsLease, func(r *rig) { r.hook = &cachetest.Hook{RemoveFence: true} }},
		"lifetimes add up":           {entryGoesAfterARead, func(r *rig) { r.hook = &cachetest.Hook{AddUpLifetimes: time.Hour} }},
		"a look ignores the TTL":     {editACachedProduct, blindTo(func(s *cachesvc.Sighting) { s.TTL = 0 })},
		"a look ignores the lease":   {fillLandsAfterTheLook, blindTo(func(s *cachesvc.Sighting) { s.Lease = 0 })},
		"a look forgets local lag":   {copyOutlivesItsEntry, forgetLocalLag},
		"a look trusts the version":  {editARestoredProduct, trustVersions},
		"a time quietly moves later": {editACachedProduct, stateAnEarlierTimeFirst},
	} {
		for variant, sabotaged := range map[string]bool{"sound": false, "sabotaged": true} {
			t.Run(name+"/"+variant, func(t *testing.T) {
				t.Parallel()
				r := newRig(t, testserver.SQLite(t), 1, time.Hour)
				r.limits.Lease = time.Minute
				if sabotaged {
					test.sabotage(&r)
				}
				h := newHistory(t, r, 1, 1)
				h.instances = []*instance{r.start(t)}
				test.race(h, h.instances[0])
				if broken := h.judge().broken; len(broken) > 0 != sabotaged || len(h.answers) == 0 {
					t.Errorf("of the answers %+v, the judge said %q", h.answers, broken)
				}
			})
		}
	}
}

// requestAtStatedTime asks as soon as a look that saw nothing in the way allows.
func (h *history) requestAtStatedTime(in *instance, p publish.Progress, id int64) {
	time.Sleep(min(time.Until(p.VisibleBy), 2*lag) + time.Millisecond)
	h.request(in, id)
}

func (h *history) deleteKey(key string) {
	testserver.Must(h.t, h.rig.redis.Client.Del(h.t.Context(), key).Err())
}

func editACachedProduct(h *history, in *instance) {
	in.warm(1)
	h.requestAtStatedTime(in, in.firstLook(in.reprice(7, 1)), 1)
}

func fillLandsAfterTheLook(h *history, in *instance) {
	release := stalledFill(h.t, h.rig, 1)
	p := in.firstLook(in.reprice(7, 1))
	release()
	h.requestAtStatedTime(in, p, 1)
}

func fillOutlastsItsLease(h *history, in *instance) {
	release := stalledFill(h.t, h.rig, 1)
	h.deleteKey("lock:{" + in.cache.Key(1) + "}")
	p := in.firstLook(in.reprice(7, 1))
	release()
	h.requestAtStatedTime(in, p, 1)
}

func entryGoesAfterARead(h *history, in *instance) {
	in.warm(1)
	h.request(in, 1)
	h.deleteKey(in.cache.Key(1))
	h.requestAtStatedTime(in, in.firstLook(in.reprice(7, 1)), 1)
}

func copyOutlivesItsEntry(h *history, in *instance) {
	in.change(func(s *settings.Settings) { s.LocalLag = time.Minute })
	entryGoesAfterARead(h, in)
}

func editARestoredProduct(h *history, in *instance) {
	in.exec(insertProduct, firstTampered, "BY-SQL", 2)
	in.warm(firstTampered)
	in.exec("UPDATE shelflife_products SET version = 1 WHERE id = ?", firstTampered)
	h.tampered[firstTampered] = in.reprice(7, firstTampered)
	h.requestAtStatedTime(in, in.firstLook(h.tampered[firstTampered]), firstTampered)
}

// alteredCache changes what each look has seen.
type alteredCache struct {
	publish.Cache
	alter func(*cachesvc.Sighting)
}

func (c alteredCache) Look(ctx context.Context, ids []int64) ([]cachesvc.Sighting, error) {
	sightings, err := c.Cache.Look(ctx, ids)
	for i := range sightings {
		c.alter(&sightings[i])
	}
	return sightings, err
}

func blindTo(alter func(*cachesvc.Sighting)) func(*rig) {
	return func(r *rig) {
		r.sabotage = func(c *publish.Config) { c.Cache = alteredCache{c.Cache, alter} }
	}
}

func forgetLocalLag(r *rig) {
	r.sabotage = func(c *publish.Config) { c.ExpirySlack = -time.Minute }
}

// trustVersions shows the publisher the stored product under each entry's header.
func trustVersions(r *rig) {
	var load func(context.Context, []int64) (map[int64]detail.Row, error)
	r.source = func(source *detail.Source) { load = source.Load }
	r.sabotage = func(c *publish.Config) {
		inspect := c.Inspect
		c.Inspect = func(ctx context.Context, ids []int64) ([]cachesvc.Entry[*detail.Product], error) {
			entries, _ := inspect(ctx, ids)
			rows, err := load(ctx, ids)
			for i, id := range ids {
				entries[i].Value = rows[id].Value
			}
			return entries, err
		}
	}
}

// stateAnEarlierTimeFirst leaves a final time that is right, so only a judge of
// every stated time can object.
func stateAnEarlierTimeFirst(r *rig) {
	r.sabotage = func(c *publish.Config) {
		c.DB.Exec(`CREATE TRIGGER sabotage AFTER INSERT ON shelflife_promise_rows BEGIN
			UPDATE shelflife_promise_rows SET visible_by = 1;
			UPDATE shelflife_promise_rows SET visible_by = NEW.visible_by; END`)
	}
}
