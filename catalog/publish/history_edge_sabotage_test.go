package publish_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/catalog"
	"github.com/shelflife/shelflife/catalog/batch"
	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// edgeSabotage removes one safeguard. Its zero value removes none.
type edgeSabotage struct {
	rig     func(*rig)
	edge    func(*instance) settings.Edge
	headers func(http.Handler) http.Handler
}

// TestHistoryCatchesSabotageOfTheEdge is TestHistoryCatchesSabotage behind a real nginx.
func TestHistoryCatchesSabotageOfTheEdge(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		race     func(f *front, in *instance, id int64)
		sabotage edgeSabotage
	}{
		"a look forgets the edge":        {nginxOutlivesAnEntry, edgeSabotage{rig: forgetTheEdge}},
		"a raised edge TTL is not held":  {edgeComesOnAfterTheLook, edgeSabotage{edge: withoutHold}},
		"an answer outlives the ceiling": {nginxMeetsTheCeiling, edgeSabotage{headers: keptLonger(60)}},
		"nginx's second is forgotten":    {nginxMeetsASale, edgeSabotage{headers: keptLonger(1)}},
		"a kept answer has the same tag": {nginxRevalidatesWithTheEdgeOff, edgeSabotage{headers: withOneETag}},
	} {
		t.Run(name+"/sound", func(t *testing.T) {
			t.Parallel()
			if broken := raceBehindNginx(t, test.race, edgeSabotage{}, false); len(broken) > 0 {
				t.Errorf("the judge said %q", broken)
			}
		})
		t.Run(name+"/sabotaged", func(t *testing.T) {
			t.Parallel()
			if broken := raceBehindNginx(t, test.race, test.sabotage, true); len(broken) == 0 {
				t.Error("the judge found nothing")
			}
		})
	}
}

// raceBehindNginx returns the judge's findings. nginx's clock cannot be held, so a
// busy machine may miss the moment: the race is then run again with another product.
func raceBehindNginx(t *testing.T, race func(*front, *instance, int64), sabotage edgeSabotage, untilBroken bool) (broken []string) {
	const tries = 8
	r := newRig(t, testserver.SQLite(t), tries, time.Hour)
	if sabotage.rig != nil {
		sabotage.rig(&r)
	}
	h := newHistory(t, r, 1, tries)
	in := r.start(t)
	h.instances = []*instance{in}
	edge := in.settings.Edge
	if sabotage.edge != nil {
		edge = func() settings.Edge { return sabotage.edge(in) }
	}
	f := h.startFront(in, edge, sabotage.headers)
	for id := range int64(tries) {
		race(f, in, id+1)
		f.report()
		if broken = h.judge().broken; len(broken) > 0 || !untilBroken && len(h.answers) > 1 {
			return broken
		}
	}
	if !untilBroken {
		t.Error("no race gave the judge anything to check")
	}
	return nil
}

// useEdge returns once the instance has taken up an edge TTL.
func (in *instance) useEdge(ttl time.Duration) {
	in.change(func(s *settings.Settings) { s.EdgeTTL = ttl })
	testserver.Eventually(in.t, "the edge TTL to be used", func() bool { return in.settings.Edge().TTL == ttl })
}

// dropEdge switches the edge off, as if long ago.
func (in *instance) dropEdge() {
	in.useEdge(0)
	in.exec("DELETE FROM shelflife_lifetime_records WHERE format = 'edge'")
}

// editUncached gets the earliest time that there is.
func (f *front) editUncached(in *instance, id int64) publish.Progress {
	f.deleteKey(in.cache.Key(id))
	return in.firstLook(in.reprice(7, id))
}

// requestAfter asks just after t, or after ten seconds if that is sooner.
func (f *front) requestAfter(t time.Time, id int64) {
	time.Sleep(min(time.Until(t), 10*time.Second) + time.Millisecond)
	f.request(id)
}

const shortEdge = 2 * time.Second

func nginxOutlivesAnEntry(f *front, in *instance, id int64) {
	in.useEdge(shortEdge)
	f.request(id)
	f.requestAfter(f.editUncached(in, id).VisibleBy, id)
}

func edgeComesOnAfterTheLook(f *front, in *instance, id int64) {
	in.dropEdge()
	in.change(func(s *settings.Settings) { s.LocalLag = 2 * time.Second })
	f.request(id)
	p := f.editUncached(in, id)
	in.change(func(s *settings.Settings) { s.EdgeTTL = time.Minute })
	f.request(id)
	f.requestAfter(p.VisibleBy, id)
}

func nginxMeetsTheCeiling(f *front, in *instance, id int64) {
	in.change(func(s *settings.Settings) { s.TTL = 3 * time.Second })
	in.useEdge(time.Minute)
	in.exec("DELETE FROM shelflife_lifetime_records WHERE longest_ttl = ?", time.Hour)
	f.request(id)
	f.requestAfter(in.firstLook(in.reprice(7, id)).VisibleBy, id)
}

// nginxMeetsASale asks early in one of nginx's seconds, for a sale that starts in the middle of another.
func nginxMeetsASale(f *front, in *instance, id int64) {
	in.useEdge(time.Minute)
	asks := time.Now().Truncate(time.Second).Add(2 * time.Second)
	spec := historian
	spec.StartsAt = new(asks.Add(2500 * time.Millisecond))
	_, err := in.batches.Submit(f.t.Context(), spec, batch.Options{Confirm: true}, batch.Item{ID: id, Set: catalog.Patch{catalog.FieldPrice: "1"}})
	testserver.Must(f.t, err)
	f.requestAfter(asks, id)
	f.requestAfter(*spec.StartsAt, id)
}

func nginxRevalidatesWithTheEdgeOff(f *front, in *instance, id int64) {
	in.useEdge(shortEdge)
	f.request(id)
	expires := time.Now().Add(shortEdge + time.Second)
	in.dropEdge()
	f.requestAfter(expires, id)
	f.requestAfter(f.editUncached(in, id).VisibleBy, id)
}

func forgetTheEdge(r *rig) {
	r.sabotage = func(c *publish.Config) { c.ExpirySlack = -shortEdge - settings.EdgeMargin }
}

func withoutHold(in *instance) settings.Edge {
	current := in.settings.Current()
	return settings.Edge{TTL: current.EdgeTTL, ShortestTTL: current.TTL}
}

// rewriting passes on a handler's answers with one header changed.
func rewriting(next http.Handler, name string, rewrite func(string) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorded := httptest.NewRecorder()
		next.ServeHTTP(recorded, r)
		maps.Copy(w.Header(), recorded.Header())
		w.Header().Set(name, rewrite(w.Header().Get(name)))
		w.WriteHeader(recorded.Code)
		_, _ = recorded.Body.WriteTo(w) // a 304 takes no body
	})
}

var sMaxage = regexp.MustCompile(`s-maxage=\d+`)

func keptLonger(extra int) func(http.Handler) http.Handler {
	longer := func(directive string) string {
		seconds, _ := strconv.Atoi(strings.TrimPrefix(directive, "s-maxage=")) // it matched as digits
		return "s-maxage=" + strconv.Itoa(seconds+extra)
	}
	return func(next http.Handler) http.Handler {
		return rewriting(next, "Cache-Control", func(control string) string { return sMaxage.ReplaceAllStringFunc(control, longer) })
	}
}

func withOneETag(next http.Handler) http.Handler {
	return rewriting(next, "ETag", func(etag string) string { return strings.Replace(etag, `.e"`, `"`, 1) })
}
