package watch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/embedredis"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
	"github.com/shelflife/shelflife/monitor/watch"
)

// An interference is commands, split by ";", in which K is a cached key and OTHER a
// key of the caller's own.
type interference struct {
	commands string
	want     watch.Kind
}

func commonInterference() []interference {
	return []interference{
		{"DEL K", watch.Delete},
		{"UNLINK K", watch.Delete},
		{"GETDEL K", watch.Delete},
		{"EVAL return(redis.call('DEL',KEYS[1])) 1 K", watch.Delete},
		{"MULTI; DEL K; EXEC", watch.Delete},
		{"EXPIRE K 0", watch.Delete},
		{"PEXPIRE K -1", watch.Delete},
		{"EXPIREAT K 1", watch.Delete},
		{"PEXPIREAT K 1", watch.Delete},
		{"SET K v PXAT 1", watch.Delete},
		{"RENAME K OTHER", watch.Delete},
		{"MOVE K 1", watch.Delete},

		{"EXPIRE K 500", watch.Tamper},
		{"EXPIRE K 5000", watch.Tamper},
		{"GETEX K EX 500", watch.Tamper},
		{"PERSIST K", watch.Tamper},
		{"GETEX K PERSIST", watch.Tamper},
		{"SET K v", watch.Tamper},
		{"SET K v; SETEX K 1000 v", watch.Tamper},
		{"SET K v KEEPTTL", watch.Tamper},
		{"GETSET K v", watch.Tamper},
		{"MSET OTHER v K v", watch.Tamper},
		{"APPEND K v", watch.Tamper},
		{"SETRANGE K 0 w", watch.Tamper},
		{"SETBIT K 0 1", watch.Tamper},
		{"SET OTHER v; RENAME OTHER K", watch.Tamper},
		{"SET OTHER v; COPY OTHER K REPLACE", watch.Tamper},
		{"SADD OTHER v; SUNIONSTORE K OTHER", watch.Tamper},
	}
}

func TestEveryWayToRemoveOrDamageAKeyIsFound(t *testing.T) {
	t.Parallel()
	server, elsewhere := testserver.StartRedis(t, users(t)...), testserver.StartRedis(t)
	cases := append(commonInterference(),
		interference{"GETEX K PXAT 1", watch.Delete},
		interference{"PEXPIRE K 1", watch.Delete},
		interference{"SET K v PX 1", watch.Delete},
		interference{"RESTORE K 1 DUMP REPLACE ABSTTL", watch.Delete},
		interference{"MIGRATE 127.0.0.1 " + testserver.Port(elsewhere.Addr) + " K 0 30000", watch.Delete},
		interference{"SUNIONSTORE K OTHER", watch.Delete},
		interference{"ZUNIONSTORE K 1 OTHER", watch.Delete},
		interference{"SORT OTHER STORE K", watch.Delete},
		interference{"BITOP OR K OTHER", watch.Delete},
		interference{"RESTORE K 1000000 DUMP REPLACE", watch.Tamper},
	)
	if knows(t, server, "delex") { // Redis 8
		cases = append(cases, interference{"DELEX K", watch.Delete})
	}
	if knows(t, server, "delifeq") { // Valkey
		cases = append(cases, interference{"DELIFEQ K v", watch.Delete})
	}
	expectAllFound(t, server.URL(), asWatcher(t, server.URL()), cases)
	expectNothingRefused(t, server)
}

func TestTheEmbeddedServerAnnouncesInterferenceToo(t *testing.T) {
	t.Parallel()
	server, err := embedredis.Start("127.0.0.1:0")
	testserver.Must(t, err)
	t.Cleanup(server.Close)
	r := expectAllFound(t, server.URL(), server.URL(), commonInterference())

	send(t, connect(t, server.URL(), "rogue"), "FLUSHALL")
	r.awaitKind(t, watch.Flush)
}

func expectAllFound(t *testing.T, url, watcherURL string, cases []interference) *harness {
	t.Helper()
	rogue := connect(t, url, "rogue")
	keyOf := func(i int) string { return fmt.Sprintf("%s%d:v1", prefix, i) }
	// The keys are older than the watcher, which has to find out their deadlines.
	for i := range cases {
		send(t, rogue, "SETEX "+keyOf(i)+" 1000 v")
	}
	dump := rogue.Dump(t.Context(), keyOf(0)).Val()
	r := watching(t, watcherURL, func(c *watch.Config) { c.MinTTL = time.Minute })

	for i, m := range cases {
		words := map[string]string{"K": keyOf(i), "OTHER": fmt.Sprint("other:", i), "DUMP": dump}
		for command := range strings.SplitSeq(m.commands, ";") {
			var args []any
			for word := range strings.FieldsSeq(command) {
				if meaning, ok := words[word]; ok {
					word = meaning
				}
				args = append(args, word)
			}
			if err := rogue.Do(t.Context(), args...).Err(); err != nil {
				t.Fatalf("%s: %v", command, err)
			}
		}
	}

	findings := r.settled(t)
	for i, m := range cases {
		if !slices.ContainsFunc(findings, func(f watch.Finding) bool { return f.Kind == m.want && slices.Contains(f.Keys, keyOf(i)) }) {
			t.Errorf("%s: no %s finding", m.commands, m.want)
		}
	}
	return r
}

func TestAFlushIsFoundOnceAndNamed(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"FLUSHDB", "FLUSHDB ASYNC", "FLUSHALL", "FLUSHALL ASYNC", "SWAPDB 0 1"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			server := testserver.StartRedis(t, users(t)...)
			r := watching(t, asWatcher(t, server.URL()))
			send(t, server.Client, command)

			findings := r.settled(t)
			if want := strings.ToLower(strings.Fields(command)[0]); len(findings) != 1 || findings[0].Kind != watch.Flush || findings[0].Cause != want {
				t.Errorf("want one flush by %s", want)
			}
		})
	}
}

func TestEvictionIsNeitherADeleteNorAFlush(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t, "maxmemory-policy volatile-ttl")...) // the canary goes first
	r := watching(t, asWatcher(t, server.URL()))
	send(t, server.Client, "CONFIG SET maxmemory 8mb")
	value := strings.Repeat("v", 20_000)
	for i := range 600 {
		send(t, server.Client, fmt.Sprintf("SETEX %s%d 1000 %s", prefix, i, value))
	}
	send(t, connect(t, server.URL()+"/1", "neighbour"), "FLUSHDB", "CONFIG SET maxmemory 0")

	r.awaitKind(t, watch.Eviction)
	r.expectOnly(t, watch.Eviction)
}

func TestABurstIsCountedInFull(t *testing.T) {
	t.Parallel()
	const burst = 10_000
	server := testserver.StartRedis(t, users(t)...)
	r := watching(t, asWatcher(t, server.URL()))
	loop := fmt.Sprintf("for i = 1, %d do redis.call('SETEX', ARGV[1]..i, 100, 'v') redis.call('DEL', ARGV[1]..i) end return 1", burst)
	testserver.Must(t, server.Client.Eval(t.Context(), loop, nil, prefix).Err())

	r.expectOnly(t, watch.Delete)
	if got := r.count(watch.Delete); got != burst {
		t.Errorf("counted %d deletes, want %d", got, burst)
	}
	if got := len(r.all()[0].Keys); got == 0 || got > watch.MaxKeys {
		t.Errorf("a finding names %d keys", got)
	}
}

func TestOrdinaryLifeRaisesNoAlarm(t *testing.T) {
	t.Parallel()
	const odd = "shop[1]*:" // would match shop1x: if it were read as a glob
	server := testserver.StartRedis(t, usersFor(t, redisacl.Config{Prefix: odd, DB: 2})...)
	owner, neighbour := connect(t, server.URL()+"/2", "shelflife"), connect(t, server.URL(), "neighbour")
	send(t, owner, "CONFIG SET notify-keyspace-events KEAnm", "SETEX "+odd+"old 2 v")
	r := watching(t, asWatcher(t, server.URL()+"/2"), func(c *watch.Config) { c.Prefix = odd })

	send(t, owner, "SETEX "+odd+"brief 1 v", "SETEX "+odd+"refreshed 1 v", "SETEX "+odd+"shortened 1000 v")
	r.awaitProof(t)
	send(t, owner, "SETEX "+odd+"refreshed 1 w", "SETEX "+odd+"shortened 1 w", "GET "+odd+"absent", "DEL "+odd+"absent")
	send(t, owner, "SETEX shop1x:1 100 v", "DEL shop1x:1", "SETEX lock:{"+odd+"1} 100 v", "DEL lock:{"+odd+"1}")
	send(t, neighbour, "SETEX "+odd+"1 100 v", "DEL "+odd+"1", "FLUSHDB", "SWAPDB 0 1")
	awaitExpiry(t, owner, odd+"old", odd+"brief", odd+"refreshed", odd+"shortened")

	r.expectOnly(t)
	r.expectToSeeADelete(t, owner, odd+"1")
	expectNothingRefused(t, server)
}

// Behind a slow link, the TTL that the watcher reads can belong to a later
// write than the events that it has yet to handle.
func TestASlowLinkDoesNotMakeExpiryLookEarly(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	proxy := testserver.StartProxy(t, server.Addr)
	r := watching(t, asWatcher(t, "redis://"+proxy.Addr))

	proxy.Delay(t, 600*time.Millisecond)
	for i := range 5 {
		key := fmt.Sprint(prefix, i)
		send(t, server.Client, "SETEX "+key+" 1 v")
		awaitExpiry(t, server.Client, key)
		send(t, server.Client, "SETEX "+key+" 1000 v")
	}
	proxy.Delay(t, 0)

	r.expectOnly(t)
	r.expectToSeeADelete(t, server.Client, prefix+"0")
}
