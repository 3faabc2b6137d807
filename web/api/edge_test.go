package api

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/shelflife/shelflife/cachesvc"
	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/detail"
	"github.com/shelflife/shelflife/internal/settings"
)

func TestAnAnswerIsKeptForTheLeastOfItsLimits(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { // whose clock stands still
		type answer = cachesvc.Answer[*detail.Product]
		now := time.Now()
		in := func(seconds float64) time.Time { return now.Add(time.Duration(seconds * float64(time.Second))) }
		product := func(expires float64, sales ...catalog.Period) answer {
			listing := catalog.Listing{Product: catalog.Product{ID: 1, Values: catalog.Sample(1)}}
			for _, period := range sales {
				listing.Offers = append(listing.Offers, catalog.Offer{Period: period})
			}
			value, err := detail.Render(listing)
			if err != nil {
				t.Fatal(err)
			}
			return answer{Value: value, Found: true, Tier: cachesvc.TierRedis, Expires: in(expires)}
		}
		for name, c := range map[string]struct {
			answers []answer
			took    float64
			want    int
		}{
			"the edge TTL":             {[]answer{product(100)}, 0.2, 30},
			"a slow request":           {[]answer{product(100)}, 2, 28},
			"the entry's life":         {[]answer{product(10)}, 0, 8},
			"an entry's last seconds":  {[]answer{product(2)}, 0, 0},
			"an entry that has ended":  {[]answer{product(-5)}, 0, 0},
			"a sale's start":           {[]answer{product(100, catalog.Period{StartsAt: in(20)}, catalog.Period{StartsAt: in(7.5), EndsAt: new(in(9))})}, 0, 6},
			"a sale's end":             {[]answer{product(100, catalog.Period{StartsAt: now, EndsAt: new(in(5))})}, 0, 3},
			"a sale that is over":      {[]answer{product(100, catalog.Period{StartsAt: in(-9), EndsAt: &now})}, 0, 30},
			"no such product":          {[]answer{{Tier: cachesvc.TierRedis, Expires: in(6)}}, 0, 4},
			"a read with no entry":     {[]answer{{Tier: cachesvc.TierDatabase}}, 0, 18},
			"the filter's last scan":   {[]answer{{Tier: cachesvc.TierFilter}}, 0, 13},
			"a list's shortest member": {[]answer{product(100), product(12), product(50)}, 0, 10},
		} {
			edge := settings.Edge{TTL: 30 * time.Second, ShortestTTL: 20 * time.Second}
			k := freshness{Edge: edge, began: in(-c.took), filterScanned: in(-5), until: in(30 - c.took).Add(settings.EdgeMargin)}
			for _, a := range c.answers {
				k.limitBy(a, now)
			}
			if got := k.seconds(); got != c.want {
				t.Errorf("%s: s-maxage is %d, want %d", name, got, c.want)
			}
		}
	})
}
