package watch_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
	"github.com/shelflife/shelflife/monitor/watch"
)

func addrOf(t *testing.T, client redis.UniversalClient) string {
	t.Helper()
	info, err := client.ClientInfo(t.Context()).Result()
	testserver.Must(t, err)
	return info.Addr
}

func expectRefusal(t *testing.T, client redis.UniversalClient, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if try(t, client, command) == nil {
			t.Fatalf("%s was allowed", command)
		}
	}
}

func TestARefusedAttemptNamesItsCaller(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t, "user search on >"+password+" ~search:* +@all -del")...)
	team := connect(t, testserver.AsUser(t, server.URL(), "other-team", password), "repricer")
	expectRefusal(t, team, "DEL "+prefix+"before")
	r := watching(t, asWatcher(t, server.URL()))

	// None of these is an attempt on the cache.
	expectRefusal(t, team, "DEL orders:1", "KEYS *")
	expectRefusal(t, connect(t, testserver.AsUser(t, server.URL()+"/1", "other-team", password), "repricer"), "FLUSHDB")
	expectRefusal(t, connect(t, testserver.AsUser(t, server.URL(), "search", password), "indexer"), "DEL search:1", "GET "+prefix+"1")
	r.expectOnly(t)

	expectRefusal(t, team, "DEL "+prefix+"1")
	got := r.awaitKind(t, watch.Blocked)
	want := []watch.Caller{{Known: true, User: "other-team", Addr: addrOf(t, team), Name: "repricer", Command: "del"}}
	if diff := cmp.Diff(want, got.Callers); diff != "" || !slices.Equal(got.Keys, []string{prefix + "1"}) {
		t.Errorf("keys %v, callers:\n%s", got.Keys, diff)
	}

	service := connect(t, testserver.AsUser(t, server.URL(), "shelflife", password), "borrowed")
	expectRefusal(t, team, "DEL "+prefix+"1", "DEL "+prefix+"1", "FLUSHALL", "EVAL return(redis.call('DEL',ARGV[1])) 0 "+prefix+"2")
	expectRefusal(t, service, "UNLINK "+prefix+"3")
	r.expectOnly(t, watch.Blocked)
	if got := r.count(watch.Blocked); got != 6 {
		t.Errorf("counted %d attempts, want 6", got)
	}

	send(t, server.Client, "ACL LOG RESET")
	r.settled(t)
	expectRefusal(t, team, "DEL "+prefix+"1")
	testserver.Eventually(t, "an attempt after the log was reset", func() bool { return r.count(watch.Blocked) == 7 })
}

func TestADeleteGetsSuspectsLabelledAsSuch(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	r := watching(t, asWatcher(t, server.URL()))
	rogue := connect(t, server.URL(), "repricer")
	addr := addrOf(t, rogue)
	send(t, connect(t, server.URL()+"/1", "elsewhere"), "DEL "+prefix+"1")
	send(t, connect(t, server.URL(), "reader"), "GET "+prefix+"1")
	send(t, server.Client, "EVAL return(redis.call('SETEX',KEYS[1],100,'v')) 1 "+prefix+"1")

	send(t, rogue, "DEL "+prefix+"1")
	want := []watch.Caller{{Known: false, User: "default", Addr: addr, Name: "repricer", Command: "del"}}
	if diff := cmp.Diff(want, r.awaitKind(t, watch.Delete).Callers); diff != "" {
		t.Error(diff)
	}
}

func monitors(t *testing.T, server *testserver.Redis) int {
	t.Helper()
	return strings.Count(server.Client.ClientList(t.Context()).Val(), "flags=O")
}

func TestATraceNamesTheCallerForCertain(t *testing.T) {
	t.Parallel()
	server := testserver.StartTLSRedis(t, users(t)...)
	w, traced := watching(t, asWatcher(t, server.URL())), &harness{}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- w.Trace(ctx, watch.MaxTrace, traced.record) }()
	testserver.Eventually(t, "the trace to start", func() bool { return monitors(t, server) == 1 })
	if err := w.Trace(ctx, time.Second, traced.record); !errors.Is(err, watch.ErrTracing) {
		t.Errorf("a second trace: %v", err)
	}

	innocent, rogue := connect(t, server.URL(), "innocent"), connect(t, server.URL(), "repricer")
	send(t, innocent, "SETEX "+prefix+"1 100 v", "SET other "+prefix+"1", "COPY "+prefix+"1 copy", "DEL other",
		"SET big "+strings.Repeat("v", 2<<20), "SWAPDB 1 2", "GETEX "+prefix+"1")
	const oddKey = prefix + "\"\\\xff价"
	send(t, rogue, "DEL other "+oddKey, "DEL "+prefix+"2", "EVAL return(redis.call('PERSIST',KEYS[1])) 1 "+prefix+"1", "FLUSHDB")

	traced.awaitKind(t, watch.Flush)
	caller := func(command string) []watch.Caller {
		return []watch.Caller{{Known: true, User: "default", Addr: addrOf(t, rogue), Name: "repricer", Command: command}}
	}
	want := []watch.Finding{
		{Kind: watch.Delete, Cause: "del", Node: server.Addr, Prefix: prefix, Keys: []string{oddKey}, Callers: caller("del")},
		{Kind: watch.Tamper, Cause: "persist", Node: server.Addr, Prefix: prefix, Keys: []string{prefix + "1"}, Callers: caller("persist")},
		{Kind: watch.Flush, Cause: "flushdb", Node: server.Addr, Callers: caller("flushdb")},
	}
	if diff := cmp.Diff(want, traced.all(), cmp.Comparer(func(_, _ time.Time) bool { return true })); diff != "" {
		t.Error(diff)
	}
	cancel()
	testserver.Must(t, <-done)
}

// An incident gets only the callers that a trace finds under its own kind.
func TestATraceAndTheEventsAgreeOnTheKind(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	w, traced := watching(t, asWatcher(t, server.URL())), &harness{}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- w.Trace(ctx, watch.MaxTrace, traced.record) }()
	testserver.Eventually(t, "the trace to start", func() bool { return monitors(t, server) == 1 })

	cases := append(commonInterference(), interference{"GETEX K PXAT 1", watch.Delete}, interference{"SET K v PX 1", watch.Delete})
	keyOf := func(i int) string { return fmt.Sprintf("%s%d:v1", prefix, i) }
	send(t, server.Client, "SET "+prefix+"own v NX PX 60000", "PSETEX "+prefix+"own 60000 v")
	for i, m := range cases {
		send(t, server.Client, "SETEX "+keyOf(i)+" 1000 v")
		commands := strings.NewReplacer(" KEEPTTL", " KEEPTTL", " K", " "+keyOf(i), "OTHER", fmt.Sprint("other:", i)).Replace(m.commands)
		send(t, connect(t, server.URL(), "rogue"), strings.Split(commands, ";")...)
	}
	send(t, server.Client, "FLUSHDB")
	traced.awaitKind(t, watch.Flush)
	cancel()
	testserver.Must(t, <-done)

	kinds := map[string]watch.Kind{}
	for _, f := range traced.all() {
		for _, key := range f.Keys {
			kinds[key] = f.Kind
		}
	}
	for i, m := range cases {
		if got := kinds[keyOf(i)]; got != m.want {
			t.Errorf("%s: traced as %q, want %s", m.commands, got, m.want)
		}
	}
	if got := kinds[prefix+"own"]; got != "" {
		t.Errorf("a write with an ordinary TTL was traced as %s", got)
	}
}

func TestATraceStopsByItself(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	w := watching(t, asWatcher(t, server.URL()))
	if err := w.Trace(t.Context(), watch.MaxTrace+time.Second, w.record); err == nil {
		t.Error("a trace past the limit was accepted")
	}
	testserver.Must(t, w.Trace(t.Context(), time.Second, w.record))
	testserver.Eventually(t, "the trace's connection to close", func() bool { return monitors(t, server) == 0 })
}

func TestATraceThatIsRefusedSaysSo(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, usersFor(t, redisacl.Config{Prefix: prefix, NoTrace: true})...)
	w := watching(t, asWatcher(t, server.URL()))
	if err := w.Trace(t.Context(), watch.MaxTrace, w.record); err == nil || !strings.Contains(err.Error(), "NOPERM") {
		t.Errorf("got %v", err)
	}
}
