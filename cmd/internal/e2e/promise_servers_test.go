package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

var emptyInsert = regexp.MustCompile(`INSERT INTO .* VALUES\n\(\);\n`)

// dumpToFile is a backup of db as it is now.
func dumpToFile(t *testing.T, db *database.DB) string {
	dump, _ := dumpOf(t, db)
	file := filepath.Join(t.TempDir(), "dump.sql")
	testserver.Must(t, os.WriteFile(file, []byte(emptyInsert.ReplaceAllString(dump, "")), 0o600))
	return file
}

// copyToAnotherServer loads a dump of a site's database there, under the same name.
func copyToAnotherServer(t *testing.T, site *apptest.Site) (copied *database.DB, address *url.URL) {
	server := testserver.StartMariaDB(t)
	address, err := url.Parse(site.Database.URL)
	testserver.Must(t, err)
	address.Host = server.Addr
	admin, err := database.Open(t.Context(), database.Config{URL: server.NewDatabase(t)})
	testserver.Must(t, err)
	defer admin.Close()
	testserver.Must(t, admin.Exec("CREATE DATABASE "+address.Path[1:]).Error)
	return loadDump(t, database.Config{URL: address.String()}, dumpToFile(t, testserver.OpenDatabase(t, site.Database))), address
}

func awaitUnavailable(t *testing.T, instance *apptest.Instance, scope string) {
	t.Helper()
	testserver.Eventually(t, "an incident about "+scope, func() bool {
		listed, err := instance.Incidents().List(t.Context(), incident.Filter{Kind: incident.Unavailable})
		return err == nil && slices.ContainsFunc(listed, func(i incident.Incident) bool { return i.Scope == scope })
	})
}

func TestAnEditAfterARestoreIsServed(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	flags := []string{"--ttl", "1h", "--local-lag", "100ms"}
	before := startPatient(site, flags...)
	backup := dumpToFile(t, before.DB())
	submitPrice(t, before, batch.Spec{}, "7", 1)
	cacheProducts(t, before, 1)
	before.Stop()

	loadDump(t, site.Database, backup)
	after := startPatient(site, flags...)
	publishAndConfirm(t, after, submitPrice(t, after, batch.Spec{}, "8", 1))
	if got := after.Price(1); got != "8.00" {
		t.Errorf("the batch is visible, and customers get %s", got)
	}
}

// The running instance holds a copy that lasts, with the version that the edit makes again.
func TestAnEditAfterARestoreUnderARunningInstanceIsServed(t *testing.T) {
	t.Parallel()
	const lag = 100 * time.Millisecond
	site := quickly(apptest.Production(t).Seed(1))
	primary, err := url.Parse(site.Database.URL)
	testserver.Must(t, err)
	proxy := testserver.StartProxy(t, primary.Host)
	flags := []string{"--ttl", "1h", "--local-lag", lag.String()}
	running := startPatient(site, append(flags, "--db", "mysql://root@"+proxy.Addr+primary.Path)...)
	_, restored := copyToAnotherServer(t, site)

	publishAndConfirm(t, running, submitPrice(t, running, batch.Spec{}, "7", 1))
	testserver.Eventually(t, "a copy that lasts", func() bool {
		running.Customer.Get(productPath(1))
		testserver.Must(t, site.Redis.Client.Del(t.Context(), entryKey(1)).Err())
		time.Sleep(lag)
		return strings.Contains(running.Customer.Get(productPath(1)).Header.Get("Cache-Status"), "detail=local")
	})

	proxy.Redirect(t, restored.Host)
	editor := startPatient(site, append(flags, "--db", restored.String())...)
	publishAndConfirm(t, editor, submitPrice(t, editor, batch.Spec{}, "8", 1))
	if got := running.Price(1); got != "8.00" {
		t.Errorf("the batch is visible, and customers get %s", got)
	}
}

func TestAnInstanceOnAReadOnlyReplicaStoresNothing(t *testing.T) {
	t.Parallel()
	t.Run("as root, whom read_only does not stop", func(t *testing.T) { testReadOnlyReplica(t, "SET GLOBAL read_only = 1") })
	t.Run("with its writes refused", func(t *testing.T) {
		testReadOnlyReplica(t, "SET GLOBAL read_only = 1", "SET GLOBAL TRANSACTION READ ONLY")
	})
}

func testReadOnlyReplica(t *testing.T, makeReadOnly ...string) {
	t.Parallel()
	site := quickly(apptest.Production(t).Seed(3))
	primary, err := url.Parse(site.Database.URL)
	testserver.Must(t, err)
	proxy := testserver.StartProxy(t, primary.Host)
	healthy := startPatient(site)
	onCall := addSlack(t, healthy)
	misled := startPatient(site, "--db", "mysql://root@"+proxy.Addr+primary.Path, "--stale-if-error", "1h")
	checkout, editor, admin := misled.Machine(access.Viewer), misled.Machine(access.Editor), misled.Staff(access.Admin)
	cacheProducts(t, healthy, 2)
	misled.Price(3)
	draft, err := healthy.Batches().Stage(t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI},
		batch.ItemsOf(batch.Item{ID: 2, Set: catalog.Patch{catalog.FieldPrice: "9"}}))
	testserver.Must(t, err)

	// It lags for ever.
	replica, address := copyToAnotherServer(t, site)
	for _, statement := range makeReadOnly {
		testserver.Must(t, replica.Exec(statement).Error)
	}
	proxy.Redirect(t, address.Host)
	submitPrice(t, healthy, batch.Spec{}, "7", 1)

	testserver.Eventually(t, "checkout to be told why it is refused", func() bool {
		return strings.Contains(checkout.Get("/admin/v1/prices?ids=1").Want(http.StatusServiceUnavailable, "database_unavailable").Body, "read-only")
	})
	misled.Customer.Get(productPath(1)).Want(http.StatusServiceUnavailable)
	misled.Price(2) // which was cached from the primary
	editor.PostJSON("/admin/v1/batches", `{"items": [{"id": 2, "price": "9"}], "confirm": true}`).Want(http.StatusServiceUnavailable, "read-only")
	_, applyErr := misled.Batches().Apply(t.Context(), draft.ID, batch.Options{Confirm: true})
	discardErr := misled.Batches().Discard(t.Context(), draft.ID)
	if b, err := misled.Batches().Get(t.Context(), draft.ID); err != nil || b.State != batch.Draft || applyErr == nil || discardErr == nil {
		t.Errorf("the draft is %s (%v), after an apply (%v) and a discard (%v)", b.State, err, applyErr, discardErr)
	}
	admin.Get("/cache?q=2").Want(http.StatusOK, "Could not be compared")
	admin.PostForm("/incidents/silence", url.Values{"kind": {"delete"}, "duration": {"1h"}}).Want(http.StatusServiceUnavailable, "read-only")
	if got := healthy.Price(1); got != "7.00" {
		t.Errorf("the healthy instance serves %s", got)
	}

	// Its copy of product 3 would last, and the replica's log shows no change to it.
	testserver.Must(t, site.Redis.Client.Del(t.Context(), entryKey(3)).Err())
	publishAndConfirm(t, healthy, submitPrice(t, healthy, batch.Spec{}, "7", 3))
	wantHeader(t, misled.Customer.Get(productPath(3)).Want(http.StatusOK), "Cache-Status", staleStatus)
	wantMessage(t, awaitMessage(t, onCall, "database is read-only"), "[Critical]", "serves its busy products stale")

	proxy.Redirect(t, primary.Host)
	awaitUnavailable(t, healthy, incident.ScopeReadOnly)
	testserver.Eventually(t, "checkout to get the new price", func() bool {
		return strings.Contains(checkout.Get("/admin/v1/prices?ids=1").Body, `"price":"7.00"`)
	})
}

func TestWhileAnInstanceReadsARedisReplicaOnlyTheCeilingIsStated(t *testing.T) {
	t.Parallel()
	primary := testserver.StartRedis(t)
	replica := primary.StartReplica(t)
	site := quickly(apptest.Embedded(t).Seed(2))
	healthy := startPatient(site, "--redis", primary.URL(), "--ttl", "1h", "--local-lag", "100ms")
	cacheProducts(t, healthy, 1, 2)
	testserver.Eventually(t, "the replica to have the entries", func() bool {
		return replica.Client.Exists(t.Context(), healthy.Cache().Key(1), healthy.Cache().Key(2)).Val() == 2
	})
	testserver.Must(t, replica.Client.Do(t.Context(), "REPLICAOF", "127.0.0.1", testserver.Port(testserver.FreeAddr(t))).Err())
	earlier := submitPrice(t, healthy, batch.Spec{}, "7", 1)
	publishAndConfirm(t, healthy, earlier)

	misled := startPatient(site, "--redis", replica.URL(), "--ttl", "1h", "--no-watch")
	if misled.Price(1) == "7.00" {
		t.Fatal("the replica's link has not stalled")
	}
	awaitProgress(t, healthy, earlier, "its time to be withdrawn", func(p publish.Progress) bool { return p.Doubt == publish.RedisReplica })
	later := submitPrice(t, healthy, batch.Spec{}, "7", 2)
	testserver.Must(t, healthy.Publisher().PublishNow(t.Context(), later, "mei"))
	awaitProgress(t, healthy, later, "the refresh", func(p publish.Progress) bool { return p.Refreshed == 1 })
	for _, id := range []int64{earlier, later} {
		progress, err := healthy.Publisher().Progress(t.Context(), id)
		if err != nil || progress.Visible != 0 || !progress.VisibleBy.Equal(progress.Ceiling) {
			t.Errorf("batch %d: %+v, %v", id, progress, err)
		}
		healthy.Machine(access.Viewer).Get(fmt.Sprint("/admin/v1/batches/", id)).Want(http.StatusOK, `"state":"applied"`)
	}
	healthy.Staff(access.Viewer).With("HX-Request", "true").Get(fmt.Sprint("/visibility/", later)).Want(http.StatusOK, "standby Redis")
	awaitUnavailable(t, healthy, incident.ScopeRedisReplica)
}

func TestACloneOfTheDatabaseIsNeverServed(t *testing.T) {
	t.Parallel()
	site := quickly(apptest.Production(t).Seed(2))
	flags := []string{"--ttl", "1h", "--local-lag", "100ms"}
	production := startPatient(site, flags...)
	_, address := copyToAnotherServer(t, site)
	staging := startPatient(site, append(flags, "--db", address.String())...)
	submitPrice(t, staging, batch.Spec{}, "0.01", 1, 2)
	cacheProducts(t, staging, 1, 2)

	if got := production.Price(1); got == "0.01" {
		t.Error("production serves the clone's price")
	}
	// The clone's entry has the very version that this batch makes.
	id := submitPrice(t, production, batch.Spec{}, "7", 2)
	if p := awaitProgress(t, production, id, "the first look", func(p publish.Progress) bool { return p.Unlooked == 0 }); p.VisibleBy.Sub(p.Now) < time.Minute {
		t.Errorf("the clone's entry was taken for the batch's: %+v", p)
	}
	publishAndConfirm(t, production, id)
	if got := production.Price(2); got != "7.00" {
		t.Errorf("the batch is visible, and customers get %s", got)
	}
	awaitUnavailable(t, production, incident.ScopeClone)
}

func TestSettingsThatCannotBeReadAreReported(t *testing.T) {
	t.Parallel()
	instance := quickly(apptest.Embedded(t)).Start()
	scraper := instance.Visitor()
	scraper.Get("/metrics").Want(http.StatusOK, "\nshelflife_settings_stale 0")

	testserver.Must(t, instance.DB().Exec("ALTER TABLE shelflife_saved_settings RENAME TO elsewhere").Error)
	awaitUnavailable(t, instance, incident.ScopeSettings)
	scraper.Get("/metrics").Want(http.StatusOK, "\nshelflife_settings_stale 1")

	testserver.Must(t, instance.DB().Exec("ALTER TABLE elsewhere RENAME TO shelflife_saved_settings").Error)
	testserver.Eventually(t, "the incident to end", func() bool {
		return !slices.ContainsFunc(instance.Desk().Active(), func(i incident.Incident) bool { return i.Scope == incident.ScopeSettings })
	})
	scraper.Get("/metrics").Want(http.StatusOK, "\nshelflife_settings_stale 0")
}
