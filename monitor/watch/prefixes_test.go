package watch_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/watch"
)

func TestAKeyIsCountedOnceUnderItsLongestPrefix(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, "user reader on >"+password+" %R~* +@all")
	send(t, server.Client, "SETEX session:old 1000 v")
	r := startWithPrefixes(t, server.URL(), []string{"product:", "session:", "session:"})
	r.settled(t)
	traced := &harness{}
	go func() { _ = r.Trace(t.Context(), watch.MaxTrace, traced.record) }()
	testserver.Eventually(t, "the trace to start", func() bool { return monitors(t, server) == 1 })

	send(t, server.Client, "SETEX "+prefix+"1 100 v", "SETEX product:list 100 v", "SETEX other:1 100 v", "DEL "+prefix+"1 product:list other:1")
	send(t, server.Client, "PEXPIRE session:old 1") // its deadline is known only from the scan
	awaitExpiry(t, server.Client, "session:old")
	expectRefusal(t, connect(t, testserver.AsUser(t, server.URL(), "reader", password), "tidy"), "DEL session:1")

	got := map[string]int{}
	for _, f := range r.settled(t) {
		got[fmt.Sprint(f.Kind, " ", f.Prefix)] += f.Count
	}
	want := map[string]int{"delete " + prefix: 1, "delete product:": 1, "delete session:": 1, "tamper session:": 1, "blocked session:": 1}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, under := range r.Prefixes() {
		traced.await(t, "the caller under "+under, func(f watch.Finding) bool { return f.Prefix == under && len(f.Keys) == 1 })
	}
}

func TestKeysPagesThroughEveryPrimary(t *testing.T) {
	t.Parallel()
	const count = 200
	cluster := testserver.StartCluster(t, users(t)...)
	for i := range count {
		send(t, cluster.Client, fmt.Sprintf("SETEX %s%d 1000 v", prefix, i), fmt.Sprintf("SETEX other:%d 1000 v", i))
	}
	send(t, cluster.Client, "SET "+prefix+"[*] v")
	r := startWatcher(t, asWatcher(t, cluster.URL()))
	list := func(contains string) (ttls map[string]time.Duration, pages int) {
		ttls = map[string]time.Duration{}
		for query := (watch.KeyQuery{Prefix: prefix, Contains: contains, Count: 20}); pages == 0 || query.Cursor != ""; pages++ {
			keys, next, err := r.Keys(t.Context(), query)
			testserver.Must(t, err)
			for _, key := range keys {
				ttls[key.Name] = key.TTL
			}
			query.Cursor = next
		}
		return ttls, pages
	}

	if ttls, pages := list(""); len(ttls) != count+1 || pages < 4 || ttls[prefix+"7"] < 900*time.Second {
		t.Errorf("%d keys on %d pages; one has %s left", len(ttls), pages, ttls[prefix+"7"])
	}
	if ttls, _ := list("*"); len(ttls) != 1 || ttls[prefix+"[*]"] >= 0 {
		t.Errorf("the search for a star gave %v", ttls)
	}
	for _, bad := range []watch.KeyQuery{{Prefix: "other:"}, {Prefix: prefix, Cursor: "next"}} {
		if _, _, err := r.Keys(t.Context(), bad); !errors.Is(err, watch.ErrBadKeyQuery) {
			t.Errorf("%+v gave %v", bad, err)
		}
	}
	expectNothingRefused(t, cluster.Nodes...)
}
