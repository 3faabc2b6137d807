package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/watch"
)

// watchOtherTeams starts an instance that also watches session: and cart,eu:,
// with no more than the right to read them.
func watchOtherTeams(t *testing.T, site *apptest.Site) *apptest.Instance {
	t.Helper()
	var flags []string
	for _, prefix := range []string{"session:", "cart,eu:"} {
		testserver.Must(t, site.Redis.Client.ACLSetUser(t.Context(), "shelflife-watch", "%R~"+watch.Pattern(prefix), "&"+watch.Channels(0, prefix)[0]).Err())
		flags = append(flags, "--watch-prefix", prefix)
	}
	return startWatched(t, site, flags...)
}

func TestEachPrefixHasItsOwnIncidentsAndChannels(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t))
	instance := watchOtherTeams(t, site)
	all, sessions := addSlack(t, instance), addSlackFor(t, instance, "Sessions", "session:")

	deleteKeys(t, site, apptest.KeyPrefix, 1, 1)
	deleteKeys(t, site, "cart,eu:", 1, 2)
	deleteKeys(t, site, "unwatched:", 1, 4)
	deleteKeys(t, site, "session:", 1, 3)
	found := awaitIncident(t, instance.Machine(access.Viewer), "kind=delete", func(s incident.Summary) bool { return s.Count == 3 })
	counts := map[string]int64{}
	for _, summary := range found {
		counts[summary.Prefix] += summary.Count
	}
	if diff := cmp.Diff(map[string]int64{apptest.KeyPrefix: 1, "cart,eu:": 2, "session:": 3}, counts); diff != "" || len(found) != 3 {
		t.Errorf("%d incidents\n%s", len(found), diff)
	}
	wantMessage(t, awaitMessage(t, all, "1 cache entry was deleted"), "[Critical]", "Key prefix: "+apptest.KeyPrefix)
	awaitMessage(t, all, "keys under “cart,eu:” were deleted")

	// A flush takes every team's keys. Messages go oldest first, so any that was
	// wrongly routed here has come before it.
	testserver.Must(t, site.Redis.Client.FlushDB(t.Context()).Err())
	messages := sessions.Await(t, 2)
	wantMessage(t, messages[0], "[Critical]", "under “session:”", "Key prefix: session:")
	wantMessage(t, messages[1], "[Critical]", "The cache was emptied")
}

func TestTheCachePageSearches(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(3)
	instance := site.Start()
	staff := instance.Staff(access.Viewer)
	instance.Price(1)
	instance.Price(2)
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), entryKey(99), "damaged", time.Minute).Err())
	sku := apptest.Decode[struct{ SKU string }](instance.Customer.Get("/api/v1/products/2")).SKU

	for typed, want := range map[string][]string{
		entryKey(2):          {entryKey(2), "Up to date"},
		" 2 ":                {entryKey(2), "Up to date"},
		strings.ToLower(sku): {entryKey(2), "Up to date"},
		"3":                  {entryKey(3), "Not cached"},
		entryKey(99):         {"No such product", "Unusable"},
		"98":                 {"No key found"},
		"%":                  {"No key found"},
	} {
		if page := staff.Get("/cache?q="+url.QueryEscape(typed)).Want(http.StatusOK, want...); strings.Contains(page.Body, entryKey(1)) {
			t.Errorf("the search for %q lists product 1", typed)
		}
	}
	testserver.Must(t, instance.DB().Exec("UPDATE shelflife_products SET price = 111 WHERE id = 2").Error)
	staff.Get("/cache?q=2").Want(http.StatusOK, "Differs from stored")
	patched := strings.Replace(site.Redis.Client.Get(t.Context(), entryKey(1)).Val(), "CNY", "USD", 1)
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), entryKey(1), patched, time.Minute).Err())
	staff.Get("/cache?q=1").Want(http.StatusOK, "Differs from stored")
	staff.Get("/cache?q=%ff").Want(http.StatusBadRequest)
	staff.Get("/cache/watched").Want(http.StatusNotFound)
}

func TestTheConsoleShowsOtherTeamsKeys(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t)).Seed(3)
	instance := watchOtherTeams(t, site)
	for id := range 3 {
		instance.Price(int64(id + 1))
		testserver.Must(t, site.Redis.Client.SetEx(t.Context(), fmt.Sprint("session:", id), "private", 90*time.Minute).Err())
	}
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), "cart,eu:<b>7</b>\xff", "private", time.Hour).Err())
	deleteKeys(t, site, "session:", 10, 11)

	b := instance.Browse(access.Editor, i18n.English)
	b.Visit("/cache")
	b.Type("[name=q]", "2")
	b.Follow("[role=search] button")
	b.See("tbody", entryKey(2))
	b.Inspect("cache-search")

	b.Follow(`a[href="/cache/watched"]`)
	b.See("tbody", "session:2")
	b.See("tbody", "1 h")
	b.See(deleteAlert, "Prices are not affected.")
	b.Inspect("cache-watched")
	b.Choose("[name=prefix]", "cart,eu:")
	b.Type("[name=q]", "7")
	b.Follow("[role=search] button")
	b.See("tbody", `cart,eu:<b>7</b>\xff`)

	b.Follow(deleteAlert + " a")
	b.See("h1", "2 keys under “session:” were deleted early")
	b.See("#incident", "session:11:v1")
	b.Inspect("incident-other-team")
	instance.Staff(access.Viewer).Get("/cache/watched?prefix=team:").Want(http.StatusBadRequest)
}
