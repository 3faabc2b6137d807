package watch_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
	"github.com/shelflife/shelflife/monitor/watch"
)

const (
	prefix   = "product:detail:"
	password = "for-tests"
)

// users returns the ACL users of `shelflife acl` as lines of redis.conf, with more lines after them.
func users(t testing.TB, more ...string) []string {
	t.Helper()
	return append(usersFor(t, redisacl.Config{Prefix: prefix}), more...)
}

func usersFor(t testing.TB, config redisacl.Config) []string {
	t.Helper()
	config.ServicePassword, config.WatcherPassword, config.TeamPassword = password, password, password
	accounts, err := redisacl.Users(config)
	testserver.Must(t, err)
	return []string{accounts.Service.String(), accounts.Watcher.String(), accounts.Team.String()}
}

func asWatcher(t testing.TB, url string) string {
	t.Helper()
	return testserver.AsUser(t, url, "shelflife-watch", password)
}

// connect returns a client that is not Shelflife's, on one connection.
func connect(t testing.TB, url, name string) redis.UniversalClient {
	t.Helper()
	options, err := redisconn.Parse(url)
	testserver.Must(t, err)
	options.ClientName, options.PoolSize = name, 1
	client := redis.NewUniversalClient(options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// send runs commands written as at redis-cli.
func send(t testing.TB, client redis.UniversalClient, commands ...string) {
	t.Helper()
	for _, command := range commands {
		if err := try(t, client, command); err != nil && !errors.Is(err, redis.Nil) {
			t.Fatalf("%s: %v", command, err)
		}
	}
}

func try(t testing.TB, client redis.UniversalClient, command string) error {
	var args []any
	for word := range strings.FieldsSeq(command) {
		args = append(args, word)
	}
	return client.Do(t.Context(), args...).Err()
}

// A harness is a running watcher, and all that it has found.
type harness struct {
	*watch.Watcher

	mu       sync.Mutex
	findings []watch.Finding
}

// startWatcher returns at once; watching waits until the watcher sees.
func startWatcher(t testing.TB, url string, adjust ...func(*watch.Config)) *harness {
	t.Helper()
	return startWithPrefixes(t, url, nil, adjust...)
}

func startWithPrefixes(t testing.TB, url string, more []string, adjust ...func(*watch.Config)) *harness {
	t.Helper()
	options, err := redisconn.Parse(url)
	testserver.Must(t, err)
	config := watch.Config{Redis: options, Prefix: prefix, MinTTL: time.Second, ProbeInterval: 50 * time.Millisecond}
	for _, change := range adjust {
		change(&config)
	}

	r := &harness{Watcher: watch.NewWithPrefixes(config, more...)}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx, r.record) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
		if t.Failed() {
			t.Logf("findings: %+v\nstatus: %+v", r.findings[:min(len(r.findings), 50)], r.Status())
		}
	})
	return r
}

func watching(t testing.TB, url string, adjust ...func(*watch.Config)) *harness {
	t.Helper()
	r := startWatcher(t, url, adjust...)
	r.awaitProof(t)
	return r
}

func (r *harness) record(f watch.Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.findings = append(r.findings, f)
}

func (r *harness) all() []watch.Finding {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.findings)
}

func (r *harness) awaitProof(t testing.TB) {
	t.Helper()
	now := time.Now()
	testserver.Eventually(t, "the watcher to prove that it sees", func() bool { return r.ProvedAt().After(now) })
}

// settled returns the findings once everything done so far has been judged,
// which takes up to three probes.
func (r *harness) settled(t testing.TB) []watch.Finding {
	t.Helper()
	for range 4 {
		r.awaitProof(t)
	}
	return r.all()
}

func (r *harness) await(t testing.TB, what string, matches func(watch.Finding) bool) watch.Finding {
	t.Helper()
	testserver.Eventually(t, what, func() bool { return slices.ContainsFunc(r.all(), matches) })
	all := r.all()
	return all[slices.IndexFunc(all, matches)]
}

func (r *harness) awaitKind(t testing.TB, kind watch.Kind) watch.Finding {
	t.Helper()
	return r.await(t, "a finding of kind "+string(kind), func(f watch.Finding) bool { return f.Kind == kind })
}

func (r *harness) awaitBlind(t testing.TB, cause string) watch.Finding {
	t.Helper()
	return r.await(t, "a blind period: "+cause, func(f watch.Finding) bool { return f.Kind == watch.Blind && f.Cause == cause })
}

func (r *harness) awaitRecovery(t testing.TB) watch.Finding {
	t.Helper()
	return r.await(t, "the end of a blind period", func(f watch.Finding) bool { return !f.Until.IsZero() })
}

func (r *harness) count(kind watch.Kind) (n int) {
	for _, f := range r.all() {
		if f.Kind == kind {
			n += f.Count
		}
	}
	return n
}

// expectOnly fails if anything has been found that is not of the given kinds.
func (r *harness) expectOnly(t testing.TB, kinds ...watch.Kind) {
	t.Helper()
	for _, f := range r.settled(t) {
		if !slices.Contains(kinds, f.Kind) {
			t.Errorf("false alarm: %+v", f)
		}
	}
}

// expectToSeeADelete shows that the watcher is quiet although it receives events.
func (r *harness) expectToSeeADelete(t testing.TB, client redis.UniversalClient, key string) {
	t.Helper()
	send(t, client, "SETEX "+key+" 100 v", "DEL "+key)
	r.await(t, "the delete of "+key, func(f watch.Finding) bool { return f.Kind == watch.Delete && slices.Contains(f.Keys, key) })
}

func expectNothingRefused(t testing.TB, servers ...*testserver.Redis) {
	t.Helper()
	for _, server := range servers {
		entries, err := server.Client.ACLLog(t.Context(), 10).Result()
		testserver.Must(t, err)
		for _, e := range entries {
			t.Errorf("%s was refused %s %s", e.Username, e.Reason, e.Object)
		}
	}
}

// awaitExpiry reads the keys until they are gone, which makes Redis announce it.
func awaitExpiry(t testing.TB, client redis.UniversalClient, keys ...string) {
	t.Helper()
	testserver.Eventually(t, "the keys to expire", func() bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return !errors.Is(client.Get(t.Context(), key).Err(), redis.Nil) })
	})
}

func knows(t testing.TB, server *testserver.Redis, command string) bool {
	t.Helper()
	docs, err := server.Client.Do(t.Context(), "COMMAND", "INFO", command).Slice()
	testserver.Must(t, err)
	return docs[0] != nil
}
