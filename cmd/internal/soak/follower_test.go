package soak

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/access"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

var followerKills = flag.Int("follower.kills", 1, "how many instances the follower's test kills before it kills all")

// fleet calls any instance, and takes a failure for a crash.
type fleet []*instance

func callAny[T any](f fleet, method, path, body string) (answer T, ok bool) {
	to := f[rand.IntN(len(f))]
	got := call(method, to.consoleURL+"/admin/v1"+path, to.admin.Header, body)
	return answer, (got.status == http.StatusOK || got.status == http.StatusCreated) && json.Unmarshal(got.body, &answer) == nil
}

type quote struct {
	Price        string
	RegularPrice string `json:"regular_price"`
}

type quotePage struct {
	Items []struct {
		ID      int64
		BatchID int64 `json:"batch_id"`
		quote
	}
	Next string
}

// A follower keeps a copy of the prices, as docs/changes.md says to.
type follower struct {
	fleet  fleet
	cursor string
	prices map[int64]quote
	// batches are those that the feed has named.
	batches map[int64]bool
}

func startFollower(t *testing.T, from fleet) *follower {
	f := &follower{fleet: from, prices: map[int64]quote{}, batches: map[int64]bool{}}
	get := func(path string) quotePage {
		return apptest.Decode[quotePage](from[0].admin.Get("/admin/v1" + path).Want(http.StatusOK))
	}
	f.cursor = get("/changes?after=now").Next
	for page := get("/products?limit=30"); ; page = get("/products?limit=30&after=" + page.Next) {
		if f.take(page); page.Next == "" {
			break
		}
	}
	if len(f.prices) != products {
		t.Fatalf("the list has %d products", len(f.prices))
	}
	return f
}

func (f *follower) take(page quotePage) {
	for _, item := range page.Items {
		f.prices[item.ID], f.batches[item.BatchID] = item.quote, true
	}
}

// follow reads a page, which is small so that it often ends within a batch.
func (f *follower) follow() (atEnd bool) {
	page, ok := callAny[quotePage](f.fleet, http.MethodGet, "/changes?limit=7&wait=100ms&after="+f.cursor, "")
	if ok {
		f.take(page)
		f.cursor = page.Next
	}
	return ok && len(page.Items) == 0
}

// staff race each other with edits, short sales, early ends and undos.
type staff struct {
	fleet fleet

	mu sync.Mutex
	// applied are the acknowledged batches that changed something, by id.
	applied []int64
}

func (s *staff) post(path, body string) (id int64) {
	batch, ok := callAny[batchAnswer](s.fleet, http.MethodPost, path, body)
	s.mu.Lock()
	defer s.mu.Unlock()
	if ok && batch.Total > 0 {
		s.applied = append(s.applied, batch.ID)
	}
	return batch.ID
}

func (s *staff) acknowledged() []int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.applied
}

func (s *staff) change(ids []int64, sale *span) int64 {
	return s.post("/batches", (&change{ids: ids, price: 1 + rand.N(price(9999)), sale: sale}).request(false))
}

// act leaves the last two products alone, for the sales of the downtime.
func (s *staff) act() {
	ids := []int64{1 + rand.Int64N(3)} // where writers meet
	for range rand.IntN(4) {
		ids = append(ids, 1+rand.Int64N(products-2))
	}
	starts := time.Now().Add(rand.N(500 * time.Millisecond))
	switch rand.IntN(5) {
	case 0:
		s.change(ids[1:], &span{starts, starts.Add(500 * time.Millisecond)})
	case 1:
		end := s.post(fmt.Sprintf("/sales/%d/end", s.change(ids[1:], &span{starts, starts.Add(time.Second)})), "")
		s.post(fmt.Sprintf("/batches/%d/undo", end), "")
	case 2:
		s.post(fmt.Sprintf("/batches/%d/undo", s.change(ids, nil)), "")
	default:
		s.change(ids, nil)
	}
}

func (s *staff) awaitBatches(t *testing.T, more int) {
	t.Helper()
	want := len(s.acknowledged()) + more
	testserver.Eventually(t, "more batches", func() bool { return len(s.acknowledged()) >= want })
}

func TestAFollowerEndsWithThePricesThatCheckoutGives(t *testing.T) {
	t.Parallel()
	site := apptest.Production(t).Seed(products)
	db := testserver.OpenDatabase(t, site.Database)
	instances := fleet{startInstance(t, site), startInstance(t, site)}
	receiver := subscribe(t, instances[0])
	writers, workers := &staff{fleet: instances}, newWorkers(t.Context())
	defer workers.stop()
	for range 4 {
		workers.every(50*time.Millisecond, writers.act)
	}
	writers.awaitBatches(t, 10)
	f := startFollower(t, instances)
	sinceStart := writers.change([]int64{products}, nil)
	following := newWorkers(t.Context())
	defer following.stop()
	following.every(5*time.Millisecond, func() { f.follow() })

	for kill := range *followerKills {
		writers.awaitBatches(t, 30)
		instances[kill%2].Kill()
		instances[kill%2].start()
	}
	writers.awaitBatches(t, 30)

	// One sale starts and another ends while no instance runs.
	var turn time.Time
	testserver.Eventually(t, "a sale that the follower may see running", func() bool {
		turn = time.Now().Add(2 * time.Second) // later than any other sale ends
		return writers.change([]int64{products}, &span{time.Now(), turn}) != 0
	})
	if writers.change([]int64{products - 1}, &span{turn, turn.Add(time.Hour)}) == 0 {
		t.Fatal("the lasting sale was refused")
	}
	writers.awaitBatches(t, 5)
	for _, i := range instances {
		i.Kill()
	}
	workers.stop()
	following.stop()
	time.Sleep(max(time.Until(turn), 1500*time.Millisecond))
	testserver.Must(t, db.Exec("DELETE FROM shelflife_job_leases").Error) // spares waiting for them to run out
	for _, i := range instances {
		i.start()
	}

	wantCheckoutPrices(t, f)
	for _, id := range writers.acknowledged() {
		if id >= sinceStart && !f.batches[id] {
			t.Errorf("batch %d is not in the feed", id)
		}
	}
	wantAppliedEvents(t, receiver, writers.acknowledged())
}

// wantCheckoutPrices follows until the prices agree. Nothing changes any more,
// so a change that the follower has missed stays missed.
func wantCheckoutPrices(t *testing.T, f *follower) {
	var ids strings.Builder
	for id := range maps.Keys(f.prices) {
		fmt.Fprint(&ids, id, ",")
	}
	checkout := &follower{prices: map[int64]quote{}, batches: map[int64]bool{}}
	checkout.take(apptest.Decode[quotePage](f.fleet[0].admin.Get("/admin/v1/prices?ids=" + ids.String()).Want(http.StatusOK)))
	defer func() {
		if diff := cmp.Diff(checkout.prices, f.prices); diff != "" {
			t.Errorf("checkout (-) and the follower (+) differ:\n%s", diff)
		}
	}()
	testserver.Eventually(t, "the follower to agree with checkout", func() bool { return f.follow() && maps.Equal(f.prices, checkout.prices) })
}

// subscribe adds a webhook for batch.applied, in the console.
func subscribe(t *testing.T, at *instance) *notifytest.Receiver {
	receiver := notifytest.StartHTTP(t, "webhook")
	browser := apptest.NewClient(t, at.consoleURL).With("Sec-Fetch-Site", "same-origin")
	signedIn := browser.PostForm("/sign-in", url.Values{"name": {string(access.Admin)}, "password": {apptest.Password}}).Want(http.StatusSeeOther)
	session, _, _ := strings.Cut(signedIn.Header.Get("Set-Cookie"), ";")
	browser.With("Cookie", session).PostForm("/channels", url.Values{
		"kind": {"webhook"}, "name": {"ERP"}, "url": {receiver.Target.URL}, "secret": {receiver.Target.Secret},
		"min_severity": {"critical"}, "lang": {"en"}, "batch.applied": {"on"},
	}).Want(http.StatusSeeOther)
	return receiver
}

func wantAppliedEvents(t *testing.T, receiver *notifytest.Receiver, batches []int64) {
	testserver.Eventually(t, "an event for every batch", func() bool {
		received := fmt.Sprint(receiver.Messages())
		for len(batches) > 0 && strings.Contains(received, fmt.Sprintf(`"batch_id":%d,`, batches[0])) {
			batches = batches[1:]
		}
		return len(batches) == 0
	})
}
