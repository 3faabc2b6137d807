package e2e

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

var quietFor = flag.Duration("quiet-for", 4*time.Second, "how long TestOrdinaryLoadRaisesNoIncident keeps up its load")

func TestOrdinaryLoadRaisesNoIncident(t *testing.T) {
	t.Parallel()
	const products = 2000
	site := apptest.Production(t).Seed(products)
	flags := []string{"--ttl", "3s", "--ttl-jitter", "1s", "--local-lag", "100ms", "--refresh-ahead", "30"}
	instances := []*apptest.Instance{startWatched(t, site, flags...), startWatched(t, site, flags...)}
	api := instances[0].Machine(access.Editor)
	team, neighbour := testserver.OpenRedis(t, site.TeamURL), testserver.OpenRedis(t, site.Redis.URL()+"/1")

	load, stop := context.WithTimeout(t.Context(), *quietFor)
	defer stop()
	pace := time.NewTicker(20 * time.Millisecond)
	defer pace.Stop()
	for round := 0; load.Err() == nil; round++ {
		<-pace.C
		ids := []string{"1", "2", "3"} // these stay hot, and are refreshed ahead
		for range 17 {
			ids = append(ids, fmt.Sprint(1+rand.IntN(products)))
		}
		instances[round%2].Customer.Get("/api/v1/products?ids=" + strings.Join(ids, ","))

		if round%50 == 0 {
			edit := fmt.Sprintf(`{"items": [{"id": 1, "campaign_tag": "round-%d"}], "publish_now": %t}`, round, round%100 == 0)
			api.PostJSON("/admin/v1/batches", edit).Want(http.StatusCreated)
			testserver.Must(t, team.Set(t.Context(), "team:1", "v", 0).Err())
			testserver.Must(t, team.Del(t.Context(), "team:1").Err())
			testserver.Must(t, neighbour.FlushDB(t.Context()).Err())
		}
		if round%500 == 100 {
			changed, revision := instances[0].Settings().Revision()
			changed.TTL = []time.Duration{2 * time.Second, 6 * time.Second}[round/500%2]
			testserver.Must(t, instances[0].Settings().Save(t.Context(), changed, revision, "test"))
		}
	}

	stats := site.Redis.Client.InfoMap(t.Context(), "stats", "commandstats")
	t.Logf("%s entries and leases expired; SETEX %s", stats.Item("Stats", "expired_keys"), stats.Item("Commandstats", "cmdstat_setex"))
	// One real delete shows that the watchers were listening, and that all
	// before it has been judged.
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), entryKey(products+1), "v", time.Minute).Err())
	testserver.Must(t, site.Redis.Client.Del(t.Context(), entryKey(products+1)).Err())
	awaitIncident(t, api, "kind=delete", func(incident.Summary) bool { return true })
	all, err := instances[0].Incidents().List(t.Context(), incident.Filter{})
	testserver.Must(t, err)
	if len(all) != 1 || all[0].Count != 1 {
		t.Errorf("want only the last delete, got %+v", all)
	}
}

func TestBlindnessIsAnIncidentWithItsFixAndItsEnd(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t))
	api := startWatched(t, site).Machine(access.Viewer)
	setFlags := func(flags string) {
		testserver.Must(t, site.Redis.Client.ConfigSet(t.Context(), "notify-keyspace-events", flags).Err())
	}

	setFlags("")
	awaitIncident(t, api, "kind=blind", func(s incident.Summary) bool {
		return s.ResolvedAt == nil && strings.HasSuffix(s.Fix, "CONFIG SET notify-keyspace-events KA")
	})
	setFlags("KA")
	awaitIncident(t, api, "kind=blind", func(s incident.Summary) bool { return s.ResolvedAt != nil })
}
