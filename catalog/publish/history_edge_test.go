package publish_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/web"
	"github.com/shelflife/shelflife/web/api"
)

// TestHistoryBehindNginx is TestHistory with a real nginx in front of each
// instance, and entries that live long enough for it to keep their answers.
func TestHistoryBehindNginx(t *testing.T) {
	t.Parallel()
	const products = 40
	h := newHistory(t, newRig(t, testserver.SQLite(t), products, 6*time.Second), *historySeed, products)
	h.instances = []*instance{h.rig.run(t), h.rig.start(t)}
	h.instances[0].change(func(s *settings.Settings) { s.EdgeTTL = 2 * time.Second })

	var fronts []*front
	var readers sync.WaitGroup
	var stopped atomic.Bool
	stop := func() {
		stopped.Store(true)
		readers.Wait()
	}
	defer stop()
	for _, in := range h.instances {
		f := h.startFront(in, in.settings.Edge, nil)
		fronts = append(fronts, f)
		readers.Go(func() {
			for ; !stopped.Load(); time.Sleep(h.dice.millis(5, 25)) {
				first := h.pick(1)[0]
				f.request([]int64{first, first + 1}[:1+h.dice.below(2)]...)
			}
		})
	}
	h.writeBehindNginx(*historyRows / 3)
	testserver.Eventually(t, "every promise to be confirmed", func() bool {
		open, err := h.instances[0].batches.InState(t.Context(), batch.Applied, 0, 1)
		return err == nil && len(open) == 0
	})
	stop()

	var hits int
	for _, f := range fronts {
		hits += f.report()
	}
	v := h.judge()
	t.Logf("seed %d: %d edited rows, %d stated times, %d answers, of which %d came from nginx, %d were older than stored and %d during a sale",
		*historySeed, h.rows, v.stated, len(h.answers), hits, v.lagging, v.onSale)
	for _, broken := range v.broken[:min(len(v.broken), 10)] {
		t.Error(broken)
	}
	if late := h.instances[0].lateness(); len(late) > 0 {
		t.Errorf("reported late: %v", late)
	}
	if hits == 0 || v.lagging == 0 || v.onSale == 0 {
		t.Error("the history has no hit, no lagging answer or no sale, so it proves too little")
	}
}

// writeBehindNginx makes every move in turn, until so many rows have been edited.
func (h *history) writeBehindNginx(rows int) {
	changeEdge := func(in *instance) error {
		next, revision := in.settings.Revision()
		next.EdgeTTL, next.LocalLag = time.Duration(h.dice.below(4))*time.Second, lag*time.Duration(h.dice.below(4))
		return in.settings.Save(h.t.Context(), next, revision, "history")
	}
	planLaterSale := func(in *instance) error {
		spec := historian
		spec.StartsAt = new(in.db.Now().Add(h.dice.millis(3000, 6000)))
		spec.EndsAt = new(spec.StartsAt.Add(h.dice.millis(1000, 4000)))
		return h.submit(in, spec, 8, h.newPrice)
	}
	for h.rows < rows && !h.t.Failed() {
		for _, move := range []func(*instance) error{
			h.edit, planLaterSale, h.deleteEntries, h.edit, h.publishLater, h.create, h.withdraw, h.planSale, h.endSale, changeEdge,
		} {
			err := move(h.instances[h.dice.below(len(h.instances))])
			if err != nil && len(problem.All(err)) == 0 && !errors.Is(err, errNothingToActOn) {
				h.t.Error(err)
			}
			time.Sleep(h.dice.millis(100, 300))
		}
	}
}

// A front is an instance's customers' API behind nginx. One goroutine uses it.
type front struct {
	*history
	url string
	// answeredAt is when the instance last answered nginx, in Unix nanoseconds.
	answeredAt atomic.Int64
	// unboundUntil is, by path, the end of a copy that reached nginx later than the promise assumes.
	unboundUntil map[string]time.Time
	fetched      []answer
	hits         int
}

// startFront takes the instance's limits from edge. tamper, if given, wraps its handler.
func (h *history) startFront(in *instance, edge func() settings.Edge, tamper func(http.Handler) http.Handler) *front {
	mux := web.NewMux(web.MuxConfig{Log: testserver.Logger(h.t), Observe: func(string, int, time.Duration) {}})
	api.Mount(mux, api.Config{Cache: in.cache, Now: in.db.Now, Edge: edge})
	handler := http.Handler(mux)
	if tamper != nil {
		handler = tamper(mux)
	}
	f := &front{history: h, unboundUntil: map[string]time.Time{}}
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r)
		f.answeredAt.Store(time.Now().UnixNano())
	}))
	h.t.Cleanup(origin.Close)
	f.url = testserver.StartNginx(h.t, origin.URL)
	return f
}

type servedProduct struct {
	ID, Version int64
	Price       string
}

// request records what a customer gets: of one product by its own route, or of a list.
func (f *front) request(ids ...int64) {
	path := fmt.Sprint("/api/v1/products/", ids[0])
	if len(ids) > 1 {
		path = "/api/v1/products?ids=" + strings.ReplaceAll(strings.Trim(fmt.Sprint(ids), "[]"), " ", ",")
	}
	began := time.Now()
	response, err := http.Get(f.url + path)
	if err != nil {
		f.t.Error(err)
		return
	}
	defer response.Body.Close()
	var body struct {
		servedProduct
		Items []servedProduct
	}
	err = json.NewDecoder(response.Body).Decode(&body)
	ended, hit := time.Now(), response.Header.Get("X-Cache") == "HIT"
	if !hit && ended.Sub(time.Unix(0, f.answeredAt.Load())) > settings.EdgeOverrun-time.Second {
		f.unboundUntil[path] = ended.Add(5 * time.Second)
	}
	// A refusal breaks no promise, and a request as long as a sale could have any price.
	if err != nil || response.StatusCode >= 500 || began.Before(f.unboundUntil[path]) || ended.Sub(began) >= time.Second {
		return
	}
	for _, id := range ids {
		a := answer{id: id, began: began, ended: ended}
		for _, product := range append(body.Items, body.servedProduct) {
			if product.ID == id {
				a.version, a.price = product.Version, product.Price
			}
		}
		if f.fetched = append(f.fetched, a); hit {
			f.hits++
		}
	}
}

// report hands the answers to the judge, and counts those that nginx gave itself.
// HTTP does not say at which instant a price was picked, nor which version a
// 404 stands for, so each answer gets the most that it could claim.
func (f *front) report() (hits int) {
	past := f.pasts()
	for _, a := range f.fetched {
		edits := past(a.id)
		for _, edit := range edits {
			if values, _ := edit.At(a.ended); a.price == "" && values.Status != catalog.OnSale && edit.Since.Before(a.ended) {
				a.version = edit.Version
			}
		}
		if a.version > 0 && int(a.version) <= len(edits) && slices.Contains(pricesAround(edits[a.version-1], a.began), a.price) {
			a.ended = a.began
		}
		f.answers = append(f.answers, a)
	}
	f.fetched = nil
	return f.hits
}
