package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

func entryKey(id int) string { return fmt.Sprintf("%s%d:v1", apptest.KeyPrefix, id) }

func navigateTo(instance *apptest.Instance, path string) chromedp.Action[chromedp.Void] {
	return chromedp.Navigate(instance.ConsoleURL() + path)
}

// startWatched starts an instance, and waits until its watcher can see.
func startWatched(t testing.TB, site *apptest.Site, flags ...string) *apptest.Instance {
	t.Helper()
	instance := site.Start(flags...)
	testserver.Eventually(t, "the watcher to see", func() bool { return !instance.Watcher().ProvedAt().IsZero() })
	return instance
}

// quickly makes alerts on a site come four times as fast.
func quickly(site *apptest.Site) *apptest.Site {
	site.AlertTick = 250 * time.Millisecond
	return site
}

func redisClientNamed(t testing.TB, address, name string) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(address)
	testserver.Must(t, err)
	options.ClientName, options.DisableIdentity = name, true
	client := redis.NewClient(options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// addSlack sets up a channel as an admin would, and returns its receiver.
func addSlack(t testing.TB, instance *apptest.Instance) *notifytest.Receiver {
	t.Helper()
	return addSlackFor(t, instance, "On call", "")
}

// addSlackFor is addSlack for a channel that is limited to prefixes.
func addSlackFor(t testing.TB, instance *apptest.Instance, name, prefixes string) *notifytest.Receiver {
	t.Helper()
	receiver := notifytest.StartHTTP(t, notify.Slack)
	instance.Staff(access.Admin).PostForm("/channels", url.Values{
		"kind": {"slack"}, "name": {name}, "prefixes": {prefixes}, "url": {receiver.Target.URL}, "min_severity": {"warning"}, "lang": {"en"},
	}).Want(http.StatusSeeOther)
	return receiver
}

func wantMessage(t testing.TB, message notifytest.Message, status string, parts ...string) {
	t.Helper()
	missing := func(part string) bool { return !strings.Contains(message.Text, part) }
	if !strings.HasPrefix(message.Text, status) || slices.ContainsFunc(parts, missing) {
		t.Errorf("want %s with %q, got:\n%s", status, parts, message.Text)
	}
}

// awaitIncident waits until the admin API lists an incident that is as wanted.
func awaitIncident(t testing.TB, api *apptest.Client, query string, wanted func(incident.Summary) bool) (found []incident.Summary) {
	t.Helper()
	testserver.Eventually(t, "an incident for "+query, func() bool {
		response := api.Get("/admin/v1/incidents?" + query)
		if response.Status != http.StatusOK { // the database may be on its way back
			return false
		}
		found = apptest.Decode[struct{ Items []incident.Summary }](response).Items
		return len(found) > 0 && wanted(found[0])
	})
	return found
}

func TestTenThousandDeletesReachThePersonOnCallOnce(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t)
	first, second := startWatched(t, site, "--deployment", "shop-eu"), startWatched(t, site, "--deployment", "shop-eu")
	receiver, api := addSlack(t, first), second.Machine(access.Viewer)
	api.Get("/admin/v1/incidents").Want(http.StatusOK, `{"items":[]}`)
	api.Get("/admin/v1/incidents?kind=deletes").Want(http.StatusBadRequest, "bad_kind")

	deleteKeys(t, site, apptest.KeyPrefix, 1, 10_000)
	id := awaitIncident(t, api, "kind=delete", func(s incident.Summary) bool { return s.Count >= 10_000 })[0].ID
	receiver.Await(t, 1)
	testserver.Eventually(t, "both instances to have counted", func() bool {
		found, err := first.Incidents().Get(t.Context(), id)
		for _, tally := range found.Witnesses {
			if tally.Count < 10_000 {
				return false
			}
		}
		return err == nil && len(found.Witnesses) == 2
	})

	path := fmt.Sprint("/incidents/", id)
	first.Staff(access.Viewer).PostForm(path+"/resolve", nil).Want(http.StatusForbidden)
	first.Staff(access.Editor).PostForm(path+"/resolve", nil).Want(http.StatusSeeOther)
	awaitMessage(t, receiver, "[Recovered]")
	messages := receiver.Messages()
	if !strings.Contains(messages[0].Text, "10,000") { // a slow machine was still counting, so an update was due
		messages = slices.DeleteFunc(messages, func(m notifytest.Message) bool { return strings.HasPrefix(m.Text, "[Much larger now]") })
	}
	if len(messages) != 2 || !strings.HasPrefix(messages[0].Text, "[Critical] Shelflife shop-eu:") ||
		!strings.HasPrefix(messages[1].Text, "[Recovered] Shelflife shop-eu: 10,000 ") {
		t.Errorf("the channel got %+v", messages)
	}
	found := awaitIncident(t, api, "kind=delete", func(s incident.Summary) bool { return s.State == incident.Resolved })
	if len(found) != 1 || found[0].Count != 10_000 || len(found[0].Keys) != incident.MaxKeys {
		t.Errorf("the API lists %+v", found)
	}

	admin := first.Staff(access.Admin)
	for _, page := range []string{"/channels", "/channels/1", path, "/audit", "/metrics"} {
		if strings.Contains(admin.Get(page).Want(http.StatusOK).Body, notifytest.Token) {
			t.Errorf("%s shows the channel's secret", page)
		}
	}
}

func TestADatabaseOutageIsAnnouncedOnceByTwoInstances(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(testserver.MariaDBURL(t))
	testserver.Must(t, err)
	network := testserver.StartProxy(t, address.Host)
	address.Host = network.Addr
	site := quickly(apptest.ProductionOn(t, address.String()))
	first := site.Start()
	receiver, api := addSlack(t, first), first.Machine(access.Viewer)
	site.Start()

	network.Cut()
	receiver.Await(t, 1)
	network.Mend(t)
	messages := receiver.Await(t, 2)
	wantMessage(t, messages[0], "[Critical]", "The database does not answer")
	wantMessage(t, messages[1], "[Recovered]", "The database did not answer")
	if found := awaitIncident(t, api, "kind=unavailable", func(s incident.Summary) bool { return s.State == incident.Resolved }); len(found) != 1 {
		t.Errorf("the API lists %+v", found)
	}
}

func TestSustainedRefusalsAreAnIncident(t *testing.T) {
	t.Parallel()
	instance := quickly(apptest.Embedded(t)).Seed(1).Start()
	api := instance.Machine(access.Viewer)
	testserver.Must(t, instance.DB().Exec("ALTER TABLE shelflife_products RENAME TO elsewhere").Error)
	testserver.Eventually(t, "an incident", func() bool {
		instance.Customer.Get("/api/v1/products/1").Want(http.StatusServiceUnavailable)
		return strings.Contains(api.Get("/admin/v1/incidents?kind=unavailable").Body, `"scope":"customers"`)
	})
}

func TestABlockedCallerIsKnown(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t))
	instance := startWatched(t, site)
	if err := redisClientNamed(t, site.TeamURL, "<b>tidy</b>").Del(t.Context(), entryKey(1)).Err(); !redis.IsPermissionError(err) {
		t.Fatalf("the delete gave %v", err)
	}
	found := awaitIncident(t, instance.Machine(access.Viewer), "kind=blocked", func(s incident.Summary) bool { return s.Caller != nil })[0]
	if caller := *found.Caller; !caller.Known || caller.Addr == "" || caller.User == "" || caller.Name != "<b>tidy</b>" {
		t.Errorf("the caller is %+v", caller)
	}
	instance.Staff(access.Viewer).Get(fmt.Sprint("/incidents/", found.ID)).Want(http.StatusOK, "Known", "&lt;b&gt;tidy")
}

func TestTheBannerSaysWhenNothingIsWatching(t *testing.T) {
	t.Parallel()
	apptest.Embedded(t).Start("--no-watch").Staff(access.Viewer).Get("/account").Want(http.StatusOK, "Watching is switched off")

	site := quickly(apptest.Production(t))
	staff := startWatched(t, site).Staff(access.Editor)
	bannerHas := func(text string) bool { return strings.Contains(staff.Get("/alerts").Want(http.StatusOK).Body, text) }
	testserver.Must(t, site.Redis.Client.ConfigSet(t.Context(), "notify-keyspace-events", "").Err())
	testserver.Eventually(t, "the banner to give the command", func() bool {
		return bannerHas("notify-keyspace-events") && bannerHas("/incidents/1")
	})
	staff.PostForm("/incidents/1/acknowledge", nil).Want(http.StatusSeeOther)
	staff.Get("/account").Want(http.StatusOK, "Shelflife cannot watch the cache", "Your price changes still go out", "notify-keyspace-events")

	testserver.Must(t, site.Redis.Client.ConfigSet(t.Context(), "notify-keyspace-events", "KA").Err())
	testserver.Eventually(t, "the banner to clear", func() bool { return !bannerHas(`data-kind="blind"`) })
}
