package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/incident"
)

// cacheProducts makes sure that Redis holds the products as they are now.
func cacheProducts(t *testing.T, instance *apptest.Instance, ids ...int64) {
	t.Helper()
	testserver.Eventually(t, "the products to be cached", func() bool { return instance.Cache().Refresh(t.Context(), ids) == nil })
}

// submitPrice gives the products one price: in a sale, if spec has a start.
func submitPrice(t *testing.T, instance *apptest.Instance, spec batch.Spec, price string, ids ...int64) int64 {
	t.Helper()
	items := make([]batch.Item, len(ids))
	for i, id := range ids {
		items[i] = batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: price}}
	}
	spec.Actor, spec.Source = "mei", batch.FromAPI
	b, err := instance.Batches().Submit(t.Context(), spec, batch.Options{Confirm: true}, items...)
	testserver.Must(t, err)
	return b.ID
}

func awaitProgress(t *testing.T, instance *apptest.Instance, id int64, what string, holds func(publish.Progress) bool) (progress publish.Progress) {
	t.Helper()
	testserver.Eventually(t, what, func() bool {
		var err error
		progress, err = instance.Publisher().Progress(t.Context(), id)
		return err == nil && holds(progress)
	})
	return progress
}

func publishAndConfirm(t *testing.T, instance *apptest.Instance, id int64) {
	t.Helper()
	testserver.Must(t, instance.Publisher().PublishNow(t.Context(), id, "mei"))
	awaitProgress(t, instance, id, "confirmation", publish.Progress.Done)
}

func TestTheCacheRouteComparesEntryAndRow(t *testing.T) {
	t.Parallel()
	apptest.EachSite(t, func(t *testing.T, site *apptest.Site) {
		instance := startPatient(site.Seed(1))
		api := instance.Machine(access.Viewer)
		const path = "/admin/v1/products/1/cache"
		for range 2 { // asking does not fill
			api.Get(path).Want(http.StatusOK, `"key":"product:detail:1:v1","cached":false,"ttl_ms":null,"cached_version":null,"db_version":1,"visible_by":null`)
		}
		api.Get("/admin/v1/products/2/cache").Want(http.StatusNotFound, "product_not_found")

		cacheProducts(t, instance, 1)
		id := submitPrice(t, instance, batch.Spec{}, "7", 1)
		progress := awaitProgress(t, instance, id, "the first look", func(p publish.Progress) bool { return p.Unlooked == 0 })
		api.Get(path).Want(http.StatusOK, `"cached":true`, `"cached_version":1,"db_version":2`, progress.VisibleBy.Format(time.RFC3339Nano))
		publishAndConfirm(t, instance, id)
		api.Get(path).Want(http.StatusOK, `"cached_version":2,"db_version":2`)
	})
}

func TestARestartFromOlderDataLeavesOnlyTheCeiling(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	instance := startWatched(t, apptest.Embedded(t).Seed(1), "--redis", server.URL(), "--redis-timeout", "10s")
	cacheProducts(t, instance, 1)
	testserver.Must(t, server.Client.Save(t.Context()).Err())
	testserver.Must(t, server.Client.Del(t.Context(), instance.Cache().Key(1)).Err())
	id := submitPrice(t, instance, batch.Spec{}, "7", 1)
	awaitProgress(t, instance, id, "confirmation", publish.Progress.Done)

	server.Kill()
	server.Restart(t)
	progress := awaitProgress(t, instance, id, "the doubt", func(p publish.Progress) bool { return p.Doubt == publish.RedisRestarted })
	if progress.Visible != 0 || !progress.VisibleBy.Equal(progress.Ceiling) {
		t.Errorf("%+v", progress)
	}
	instance.Machine(access.Viewer).Get("/admin/v1/products/1/cache").Want(http.StatusOK, `"cached_version":1,"db_version":2`)
	instance.Staff(access.Viewer).With("HX-Request", "true").Get(fmt.Sprint("/visibility/", id)).Want(http.StatusOK, "so this may take until")
}

func TestDriftIsWhatNoBatchExplains(t *testing.T) {
	t.Parallel()
	const repriced, versionRaised, writtenBack, overwritten, last, waiting, onSale, untouched, missing = 1, 2, 3, 4, 5, 6, 7, 8, 99
	site := apptest.Production(t).Seed(untouched)
	instance, db := startPatient(site), testserver.OpenDatabase(t, site.Database)
	submitPrice(t, instance, batch.Spec{StartsAt: new(db.Now())}, "5", onSale)
	cacheProducts(t, instance, append(firstIDs(untouched), missing)...)
	submitPrice(t, instance, batch.Spec{}, "7", waiting)

	key := instance.Cache().Key
	old := site.Redis.Client.Get(t.Context(), key(writtenBack)).Val()
	publishAndConfirm(t, instance, submitPrice(t, instance, batch.Spec{}, "7", writtenBack))
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), key(writtenBack), old, 2*time.Minute).Err())
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), key(overwritten), `{"price": "0.01"}`, 2*time.Minute).Err())
	testserver.Must(t, db.Exec("UPDATE shelflife_products SET price = price + 1 WHERE id = ?", repriced).Error)
	testserver.Must(t, db.Exec("UPDATE shelflife_products SET version = version + 1 WHERE id = ?", versionRaised).Error)

	awaitDriftOf := func(id int64) (found incident.Incident) {
		testserver.Eventually(t, "a drift incident", func() bool {
			listed, err := instance.Incidents().List(t.Context(), incident.Filter{Kind: incident.Drift})
			if err == nil && len(listed) == 1 {
				found = listed[0]
			}
			return slices.Contains(found.Keys, key(id))
		})
		return found
	}
	awaitDriftOf(versionRaised)
	awaitDriftOf(overwritten)
	// Finding this one takes another pass, in which the others must not count again.
	testserver.Must(t, db.Exec("DELETE FROM shelflife_products WHERE id = ?", last).Error)
	found := awaitDriftOf(last)
	want := []string{key(repriced), key(versionRaised), key(writtenBack), key(overwritten), key(last)}
	if !slices.Equal(slices.Sorted(slices.Values(found.Keys)), want) || found.Count != 5 {
		t.Errorf("%d entries: %v, want %v", found.Count, found.Keys, want)
	}
	// Entries that no sample met may live until the ceiling.
	ceiling := instance.Cache().Limits().Lease + 211*time.Second
	if found.HealsBy.Sub(found.FirstAt) < ceiling-10*time.Second || found.HealsBy.Sub(db.Now()) > ceiling+time.Second {
		t.Errorf("it began at %v, and is said to heal by %v", found.FirstAt, found.HealsBy)
	}
	instance.Staff(access.Viewer).Get("/why?sku="+url.QueryEscape(catalog.Sample(repriced).SKU)).Want(http.StatusOK, "no batch explains")
}

func TestALateEntryIsAnIncident(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	instance := startPatient(site, "--local-lag", "3s", "--drift-sample", "0")
	cacheProducts(t, instance, 1)
	key := instance.Cache().Key(1)
	old := site.Redis.Client.GetDel(t.Context(), key).Val()
	id := submitPrice(t, instance, batch.Spec{}, "7", 1)
	awaitProgress(t, instance, id, "the first look", func(p publish.Progress) bool { return p.Unlooked == 0 })
	testserver.Must(t, site.Redis.Client.SetEx(t.Context(), key, old, 2*time.Minute).Err())

	testserver.Eventually(t, "a late incident", func() bool {
		listed, err := instance.Incidents().List(t.Context(), incident.Filter{Kind: incident.Late})
		return err == nil && len(listed) == 1 && listed[0].BatchID == id && slices.Equal(listed[0].Keys, []string{key})
	})
	instance.Visitor().Get("/metrics").Want(http.StatusOK, "shelflife_promises_late_total 1")

	// The incident's first step is on the batch's page, and works.
	editor, panel := instance.Staff(access.Editor).With("HX-Request", "true"), fmt.Sprint("/visibility/", id)
	awaitProgress(t, instance, id, "the new time", func(p publish.Progress) bool { return p.Late == 1 })
	editor.Get(panel).Want(http.StatusOK, "Promise broken", panel+"/publish")
	editor.PostForm(panel+"/publish", nil).Want(http.StatusOK)
	awaitProgress(t, instance, id, "the refresh", func(p publish.Progress) bool { return p.Refreshed == 1 })
}

func TestSavedSettingsReachEveryInstance(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(1)
	first, second := startPatient(site), startPatient(site)
	form := url.Values{"revision": {"0"}}
	for field, value := range first.Settings().Current().Form() {
		form.Set(field, value)
	}
	admin := first.Staff(access.Admin)
	form.Set("ttl", "20")
	admin.PostForm("/settings", form).Want(http.StatusUnprocessableEntity, "The jitter (30s) must be less than the TTL (20s).", `value="20"`)
	form.Set("ttl", "3600")
	admin.PostForm("/settings", form).Want(http.StatusSeeOther)
	admin.PostForm("/settings", form).Want(http.StatusConflict, "Someone else changed", `name="revision" value="1"`)
	admin.Get("/audit").Want(http.StatusOK, "Changed the setting ttl from 180 to 3600")

	testserver.Eventually(t, "the other instance to use the new TTL", func() bool {
		cacheProducts(t, second, 1)
		return site.Redis.Client.TTL(t.Context(), second.Cache().Key(1)).Val() > 50*time.Minute
	})
}

func TestAThousandHotProductsSwitchOnTheSecond(t *testing.T) {
	t.Parallel()
	const salePrice = "1"
	ids := firstIDs(1000)
	site := apptest.Production(t).Seed(len(ids))
	instances := []*apptest.Instance{startPatient(site, "--ttl", "1h", "--publish-pace", "5000"), startPatient(site, "--ttl", "1h", "--publish-pace", "5000")}
	cacheProducts(t, instances[0], ids...)

	// The entries must know of the sale before it starts. How long that takes
	// depends on the machine, so a sale that came too soon is planned again.
	var start time.Time
	for notice := 5 * time.Second; ; notice *= 2 {
		start = time.Now().Add(notice)
		id := submitPrice(t, instances[0], batch.Spec{StartsAt: &start}, salePrice, ids...)
		if publishAndConfirm(t, instances[0], id); time.Until(start) > 1500*time.Millisecond {
			break
		}
		end, err := instances[0].Sales().StageEnd(t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI}, id)
		testserver.Must(t, err)
		_, err = instances[0].Batches().Apply(t.Context(), end.ID, batch.Options{Confirm: true})
		testserver.Must(t, err)
	}

	queries := cacheQueries(t, instances...)
	for last := false; !last; <-time.After(min(250*time.Millisecond, time.Until(start))) {
		last = time.Now().After(start)
		for hundred := range slices.Chunk(ids, 100) {
			list := strings.ReplaceAll(strings.Trim(fmt.Sprint(hundred), "[]"), " ", ",")
			for _, instance := range instances {
				began := time.Now()
				switched := strings.Count(instance.Customer.Get("/api/v1/products?ids="+list).Want(http.StatusOK).Body, `"regular_price"`)
				if began.After(start) && switched != len(hundred) || time.Until(start) > time.Second && switched != 0 {
					t.Fatalf("%v after the start, %d of %d had switched", began.Sub(start), switched, len(hundred))
				}
			}
		}
	}
	if more := cacheQueries(t, instances...) - queries; more != 0 {
		t.Errorf("the switch cost %d queries", more)
	}
}

func TestWhyTakesAnIDOrAKeyAndAdvisesOnlyWhatIsAllowed(t *testing.T) {
	t.Parallel()
	instance := startPatient(apptest.Embedded(t).Seed(2), "--ttl", "1h")
	testserver.Must(t, instance.DB().Exec("UPDATE shelflife_products SET sku = '0002' WHERE id = 1").Error)
	cacheProducts(t, instance, 2)
	submitPrice(t, instance, batch.Spec{}, "7", 2)
	editor := instance.Staff(access.Editor)
	for typed, id := range map[string]int64{"2": 2, instance.Cache().Key(2): 2, "0002": 1} {
		editor.Get("/why?sku="+url.QueryEscape(typed)).Want(http.StatusOK, fmt.Sprintf(`href="/products/%d"`, id))
	}
	editor.Get("/why?sku=3").Want(http.StatusNotFound, "No product has the id 3.")

	advised := func(who *apptest.Client) bool {
		return strings.Contains(who.Get("/why?sku=2").Want(http.StatusOK, "This is as promised.").Body, "publish it now")
	}
	if !advised(editor) || advised(instance.Staff(access.Viewer)) {
		t.Error("publish now must be advised to an editor, and not to a viewer")
	}
	never, revision := instance.Settings().Revision()
	never.PublishPolicy = settings.PublishNever
	testserver.Must(t, instance.Settings().Save(t.Context(), never, revision, "mei"))
	if advised(editor) {
		t.Error("publish now is advised where it is forbidden")
	}
}

func TestAnUndosPageNeverSaysThatNobodySawTheMistake(t *testing.T) {
	t.Parallel()
	instance := startPatient(apptest.Embedded(t).Seed(2), "--local-lag", "10ms")
	submitPrice(t, instance, batch.Spec{}, "7", 2)
	mistake := submitPrice(t, instance, batch.Spec{}, "7", 1, 2)
	awaitProgress(t, instance, mistake, "confirmation", publish.Progress.Done)
	draft, err := instance.Batches().StageUndo(t.Context(), batch.Spec{Actor: "mei", Source: batch.FromAPI}, mistake)
	testserver.Must(t, err)
	_, err = instance.Batches().Apply(t.Context(), draft.ID, batch.Options{})
	testserver.Must(t, err)
	done := awaitProgress(t, instance, draft.ID, "confirmation", publish.Progress.Done)
	viewer, panel := instance.Staff(access.Viewer).With("HX-Request", "true"), fmt.Sprint("/visibility/", draft.ID)
	viewer.Get(panel).Want(http.StatusOK, "Customers may have seen the undone values")

	testserver.Must(t, instance.Publisher().Prune(t.Context(), time.Time{}, done.Ceiling.Add(time.Second)))
	instance.Staff(access.Viewer).Get(fmt.Sprintf("/batches/%d?tab=unchanged", mistake)).Want(http.StatusOK, "no longer kept")
	if page := viewer.Get(panel).Want(http.StatusOK, "1 of 1 visible", "no longer kept"); strings.Contains(page.Body, "found in the cache") {
		t.Error("the page speaks of checks whose results are gone")
	}
}
