package redisconn_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

func TestOneURLReachesEveryKindOfDeployment(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(t *testing.T) string{
		"single":    func(t *testing.T) string { return testserver.StartRedis(t).URL() },
		"tls":       func(t *testing.T) string { return testserver.StartTLSRedis(t).URL() },
		"sentinel":  func(t *testing.T) string { return testserver.StartSentinel(t).URL() },
		"cluster":   func(t *testing.T) string { return testserver.StartCluster(t).URL() },
		"no CLIENT": func(t *testing.T) string { return testserver.StartRedis(t, `rename-command CLIENT ""`).URL() },
		"nutcracker": func(t *testing.T) string {
			url, _ := testserver.StartNutcracker(t)
			return url
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := testserver.OpenRedis(t, start(t))
			for _, key := range []string{"a", "b", "c"} { // one on each node of the cluster
				testserver.Must(t, client.SetEx(t.Context(), key, key, time.Minute).Err())
				if got := client.Get(t.Context(), key); got.Val() != key {
					t.Errorf("got %v, want %q", got, key)
				}
			}
		})
	}
}

func TestConnectionsAreNamed(t *testing.T) {
	t.Parallel()
	if name := testserver.StartRedis(t).Client.ClientGetName(t.Context()); name.Val() != "shelflife" {
		t.Errorf("got %v", name)
	}
}

func TestAnIdleTLSConnectionThatTheServerClosedIsNotUsed(t *testing.T) {
	t.Parallel()
	server := testserver.StartTLSRedis(t, "timeout 1")
	client := testserver.OpenRedis(t, server.URL())
	testserver.Eventually(t, "a first read", func() bool { return reads(t, client) })
	testserver.Eventually(t, "the server to close the idle connection", func() bool {
		return !strings.Contains(server.Client.ClientList(t.Context()).Val(), "cmd=pttl")
	})
	_, err := client.Pipelined(t.Context(), func(pipe redis.Pipeliner) error { return pipe.PTTL(t.Context(), "a").Err() })
	testserver.Must(t, err)
}

func TestAServerThatHangsUpIsNotTakenForAProxy(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t)
	client := testserver.OpenRedis(t, server.URL())
	testserver.Must(t, server.Client.ConfigSet(t.Context(), "maxclients", "1").Err())
	if client.Ping(t.Context()).Err() == nil {
		t.Fatal("a full server took a client")
	}
	testserver.Must(t, server.Client.ConfigSet(t.Context(), "maxclients", "100").Err())
	testserver.Must(t, client.Scan(t.Context(), 0, "*", 1).Err())
}

func TestAnUnknownCertificateIsRefused(t *testing.T) {
	t.Parallel()
	client := testserver.OpenRedis(t, "rediss://"+testserver.StartTLSRedis(t).Addr)
	if err := client.Ping(t.Context()).Err(); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("got %v, want an error about the certificate", err)
	}
}

func TestADeadlineCutsASlowAnswerShort(t *testing.T) {
	t.Parallel()
	proxy := testserver.StartProxy(t, testserver.StartRedis(t).Addr)
	client := testserver.OpenRedis(t, "redis://"+proxy.Addr)
	testserver.Must(t, client.Ping(t.Context()).Err())

	proxy.Delay(t, 2*time.Second) // within the read time-out
	ctx, cancel := context.WithTimeout(t.Context(), 25*time.Millisecond)
	defer cancel()
	if err := client.Ping(ctx).Err(); err == nil {
		t.Error("the call outlived its context")
	}
}

// reads reports whether a pipeline, sent as the cache sends its own, gets the key "a".
func reads(t *testing.T, client redis.UniversalClient) bool {
	ctx, cancel := context.WithTimeout(t.Context(), 250*time.Millisecond)
	defer cancel()
	_, err := client.Pipelined(ctx, func(pipe redis.Pipeliner) error { return pipe.PTTL(ctx, "a").Err() })
	return err == nil
}

func TestASilentPrimaryOfAClusterIsLeftForItsReplica(t *testing.T) {
	t.Parallel()
	cluster := testserver.StartCluster(t)
	primary := cluster.Owner(t, "a")
	cluster.AddReplica(t, primary)
	client := testserver.OpenRedis(t, cluster.URL())
	testserver.Eventually(t, "a read from the primary", func() bool { return reads(t, client) })

	primary.Freeze()
	testserver.Eventually(t, "a read from the replica", func() bool { return reads(t, client) })
}

func TestASilentSentinelIsLeftForAnother(t *testing.T) {
	t.Parallel()
	group := testserver.StartSentinel(t)
	options, err := redisconn.Parse(group.URL())
	testserver.Must(t, err)
	first, second := testserver.StartProxy(t, options.Addrs[0]), testserver.StartProxy(t, options.Addrs[0])
	options.Addrs = []string{first.Addr, second.Addr}
	options.DialTimeout, options.ReadTimeout = options.DialTimeout/10, options.ReadTimeout/10
	client := redisconn.New(options)
	defer client.Close()
	second.Cut()
	testserver.Eventually(t, "a read by way of the first sentinel", func() bool { return reads(t, client) })

	second.Mend(t)
	first.Delay(t, time.Hour)
	testserver.Must(t, group.Primary.Client.ClientKillByFilter(t.Context(), "TYPE", "normal").Err())
	testserver.Eventually(t, "a read by way of the second sentinel", func() bool { return reads(t, client) })
}

func TestBadURLsAreExplainedWithoutThePassword(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"localhost:6379":                            "want a URL like",
		"http://u:secret@h":                         "want a URL like",
		"redis://u:secret/x@h":                      "percent-encoded",
		"redis://u:1/secret@h":                      "percent-encoded",
		"redis://u:1#secret@h":                      "percent-encoded",
		"redis://u:1?secret@h":                      "percent-encode",
		"redis://u:secret@h/one":                    `the database number is "one"`,
		"redis://u:secret@h?colour=red":             `unknown URL parameter "colour"`,
		"redis://u:secret@h?addr=h2:1":              "several addresses need",
		"redis://u:secret@h?cluster=true&addr=h2":   "want host:port",
		"redis://u:secret@h?cluster=maybe":          "want true or false",
		"redis://u:secret@h/1?cluster=true":         "only database 0",
		"redis://h?cluster=true&master_name=shop":   "give only one",
		"redis://u:secret@h?ca_file=ca.pem":         "rediss://",
		"rediss://u:secret@h?ca_file=redisconn.go":  "no PEM certificate",
		"rediss://u:secret@h?cert_file=missing.pem": "cert_file and key_file",
	} {
		_, err := redisconn.Parse(url)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no password", url, err, want)
		}
	}
}
