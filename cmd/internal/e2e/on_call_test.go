package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

// deleteKeys writes and deletes the keys of ids first to last, in one script.
func deleteKeys(t testing.TB, site *apptest.Site, prefix string, first, last int) {
	t.Helper()
	const script = `for id = tonumber(ARGV[2]), tonumber(ARGV[3]) do
		local key = ARGV[1] .. id .. ":v1"
		redis.call("SETEX", key, 180, "entry")
		redis.call("DEL", key)
	end return 0`
	testserver.Must(t, site.Redis.Client.Eval(t.Context(), script, nil, prefix, first, last).Err())
}

func awaitMessage(t testing.TB, receiver *notifytest.Receiver, part string) (found notifytest.Message) {
	t.Helper()
	testserver.Eventually(t, "a message with "+part, func() bool {
		messages := receiver.Messages()
		i := slices.IndexFunc(messages, func(m notifytest.Message) bool { return strings.Contains(m.Text, part) })
		if i >= 0 {
			found = messages[i]
		}
		return i >= 0
	})
	return found
}

func TestARedisOutageIsCriticalAndHasItsOwnRecord(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T, *apptest.Site) *apptest.Instance{
		"alone":           func(t *testing.T, site *apptest.Site) *apptest.Instance { return startWatched(t, site) },
		"with no watcher": func(_ *testing.T, site *apptest.Site) *apptest.Instance { return site.Start("--no-watch") },
		"while notifications are off": func(t *testing.T, site *apptest.Site) *apptest.Instance {
			instance := startWatched(t, site)
			testserver.Must(t, site.Redis.Client.ConfigSet(t.Context(), "notify-keyspace-events", "").Err())
			awaitIncident(t, instance.Machine(access.Viewer), "kind=blind", func(incident.Summary) bool { return true })
			return instance
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := quickly(apptest.Production(t))
			instance := start(t, site)
			staff := instance.Staff(access.Viewer)
			receivers := []*notifytest.Receiver{addSlack(t, instance), addSlackFor(t, instance, "Sessions", "session:")}

			site.Redis.Kill()
			for _, receiver := range receivers {
				wantMessage(t, awaitMessage(t, receiver, "Redis is down"), "[Critical]", "Effect on customers: Reads go to the database")
			}
			banner := staff.Get("/alerts").Want(http.StatusOK, "The cache (Redis) is down", "You can still change prices")
			if strings.Contains(banner.Body, `data-kind="blind"`) {
				t.Errorf("the banner also blames the watcher:\n%s", banner.Body)
			}

			site.Redis.Restart(t)
			wantMessage(t, awaitMessage(t, receivers[0], "Redis was down"), "[Recovered]")
			found := awaitIncident(t, instance.Machine(access.Viewer), "kind=unavailable&state=resolved", func(incident.Summary) bool { return true })
			if len(found) != 1 || found[0].Scope != incident.ScopeRedis {
				t.Errorf("the API lists %+v", found)
			}
			staff.Get(fmt.Sprint("/incidents/", found[0].ID)).Want(http.StatusOK, "Redis was down", "Reads went to the database")
		})
	}
}

func TestAnAcknowledgedIncidentThatGrowsMuchLargerNeedsAttentionAgain(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t))
	instance := startWatched(t, site)
	receiver, api, staff := addSlack(t, instance), instance.Machine(access.Viewer), instance.Staff(access.Editor)

	deleteKeys(t, site, apptest.KeyPrefix, 1, 1)
	awaitMessage(t, receiver, "1 cache entry was deleted")
	staff.PostForm("/incidents/1/acknowledge", nil).Want(http.StatusSeeOther)
	deleteKeys(t, site, apptest.KeyPrefix, 2, 3)
	awaitIncident(t, api, "state=acknowledged", func(s incident.Summary) bool { return s.Count == 3 })

	deleteKeys(t, site, apptest.KeyPrefix, 4, 1003)
	awaitIncident(t, api, "state=open", func(s incident.Summary) bool { return s.Count == 1003 })
	wantMessage(t, receiver.Await(t, 2)[1], "[Much larger now]", "cache entries were deleted early")
	staff.Get("/incidents?state=open").Want(http.StatusOK, "1,003 cache entries", "Much larger since editor acknowledged it")

	// A page that still shows the small count mutes nothing.
	staff.PostForm("/incidents/1/acknowledge", url.Values{"seen": {"3"}}).Want(http.StatusSeeOther)
	staff.Get("/incidents?state=open").Want(http.StatusOK, "1,003 cache entries")

	// A browser sends the count that it shows.
	b := instance.Browse(access.Editor, i18n.English)
	b.Visit("/incidents/1")
	deleteKeys(t, site, apptest.KeyPrefix, 1, 7)
	b.See("h1", "1,010 cache entries")
	b.Wait(`new FormData(document.querySelector("#acknowledge")).get("seen") === "1010"`)
	b.Visit("/products")
	b.Wait(`htmx.values(document.querySelector("#acknowledge-1")).seen === "1010"`)
	b.Click("#acknowledge-1")
	awaitIncident(t, api, "state=acknowledged", func(s incident.Summary) bool { return s.Count == 1010 })
	deleteKeys(t, site, apptest.KeyPrefix, 1, 93)
	awaitIncident(t, api, "state=acknowledged", func(s incident.Summary) bool { return s.Count == 1103 })
}

func TestTheBannerIsNeverBehindAnIncidentsPage(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t)
	tracing := startWatched(t, site)
	site.AlertTick = time.Hour // the next instance reads incidents only when a page asks
	staff, api := site.Start("--no-watch").Staff(access.Viewer), tracing.Machine(access.Viewer)
	rogue := redisClientNamed(t, site.Redis.URL(), "price-job")
	deleteUntil := func(known bool) {
		testserver.Eventually(t, "a caller", func() bool {
			testserver.Must(t, site.Redis.Client.SetEx(t.Context(), entryKey(1), "entry", time.Minute).Err())
			testserver.Must(t, rogue.Del(t.Context(), entryKey(1)).Err())
			found := awaitIncident(t, api, "kind=delete", func(incident.Summary) bool { return true })[0]
			return found.Caller != nil && found.Caller.Known == known
		})
	}

	deleteUntil(false)
	staff.Get("/incidents/1").Want(http.StatusOK, "Suspect (not certain): price-job")
	tracing.Staff(access.Admin).PostForm("/incidents/1/trace", url.Values{"duration": {"1m"}}).Want(http.StatusSeeOther)
	deleteUntil(true)
	staff.Get("/incidents/1").Want(http.StatusOK, "Caller (known): price-job")
}

func TestOneStalledPrimaryOfAClusterIsARedisOutage(t *testing.T) {
	t.Parallel()
	cluster := testserver.StartCluster(t)
	api := quickly(apptest.Embedded(t)).Start("--redis", cluster.URL(), "--no-watch").Machine(access.Viewer)
	isRedis := func(s incident.Summary) bool { return s.Scope == incident.ScopeRedis }

	cluster.Nodes[1].Freeze()
	awaitIncident(t, api, "state=open", isRedis)
	cluster.Nodes[1].Thaw()
	awaitIncident(t, api, "state=resolved", isRedis)
}

func TestTheListOfIncidentsKeepsItsFilterFromPageToPage(t *testing.T) {
	t.Parallel()
	instance := apptest.Embedded(t).Start()
	now := instance.DB().Now()
	flush := incident.Incident{Kind: incident.Flush, Count: 1, FirstAt: now, LastAt: now, ResolvedAt: &now, Closed: true}
	testserver.Must(t, json.Unmarshal([]byte(`{"Witnesses": {}, "Told": {}}`), &flush)) // their types are not exported
	testserver.Must(t, instance.DB().Create(new(slices.Repeat([]incident.Incident{flush}, 52))).Error)

	staff := instance.Staff(access.Viewer)
	staff.Get("/incidents?kind=flush").Want(http.StatusOK, `"incident-52"`, `"incident-3"`, `href="/incidents?before=3&amp;kind=flush"`)
	last := staff.Get("/incidents?before=3&kind=flush").Want(http.StatusOK, `"incident-2"`, `href="/incidents?kind=flush"`)
	if strings.Contains(last.Body, `"incident-3"`) || strings.Contains(last.Body, "before=1") {
		t.Error("the last page repeats a row, or leads on")
	}
}
