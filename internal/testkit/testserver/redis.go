package testserver

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/internal/redisconn"
)

// Redis is a redis-server process, or whichever server
// SHELFLIFE_TEST_REDIS_SERVER names. A test may Kill, Freeze and Restart it.
type Redis struct {
	*Process
	Addr string
	// Client is connected as the default user, who may do anything.
	Client redis.UniversalClient

	url  string
	args []string
}

// StartRedis starts an empty server with keyspace notifications on. Each of
// config is a line of redis.conf, such as "maxmemory 2mb" or an ACL user.
func StartRedis(t testing.TB, config ...string) *Redis {
	t.Helper()
	addr := FreeAddr(t)
	return startRedis(t, addr, "redis://"+addr, append(dataNodeConfig(), config...))
}

// StartReplica starts a replica of r, and waits until it has caught up.
func (r *Redis) StartReplica(t testing.TB, config ...string) *Redis {
	t.Helper()
	replica := StartRedis(t, append([]string{"replicaof 127.0.0.1 " + Port(r.Addr)}, config...)...)
	replica.awaitSync(t)
	return replica
}

func dataNodeConfig() []string {
	return []string{`save ""`, "notify-keyspace-events KA", "repl-diskless-sync-delay 0"}
}

func startRedis(t testing.TB, addr, url string, config []string, args ...string) *Redis {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "redis.conf")
	config = append([]string{"bind 127.0.0.1", "port " + Port(addr), `dir "` + dir + `"`}, config...)
	Must(t, os.WriteFile(file, []byte(strings.Join(config, "\n")+"\n"), 0o600))

	server := &Redis{Addr: addr, Client: OpenRedis(t, url), url: url, args: append([]string{file}, args...)}
	// One cleanup for every restart, so that the test's later cleanups still find a server.
	t.Cleanup(server.kill)
	server.Restart(t)
	return server
}

// Restart kills the server if it runs, and starts it again: empty, unless the
// test has sent SAVE.
func (r *Redis) Restart(t testing.TB) {
	t.Helper()
	r.kill()
	r.Process = startProcess(t, exec.Command(Program(t, "SHELFLIFE_TEST_REDIS_SERVER", "redis-server"), r.args...))
	r.WaitForListener(t, r.Addr)
	r.WaitFor(t, func() bool { return r.Client.Ping(t.Context()).Err() == nil })
}

func (r *Redis) kill() {
	if r.Process != nil {
		r.Kill()
	}
}

// URL returns the server's URL, for the default user.
func (r *Redis) URL() string { return r.url }

// IsPrimary reports whether the server answers, and as a primary.
func (r *Redis) IsPrimary(t testing.TB) bool {
	return r.replicationSays(t, "role:master")
}

func (r *Redis) awaitSync(t testing.TB) {
	t.Helper()
	r.WaitFor(t, func() bool { return r.replicationSays(t, "master_link_status:up") })
}

func (r *Redis) replicationSays(t testing.TB, line string) bool {
	return strings.Contains(r.Client.Info(t.Context(), "replication").Val(), line)
}

// OpenRedis returns a client made as the product makes its own, and closes it
// when the test ends.
func OpenRedis(t testing.TB, url string) redis.UniversalClient {
	t.Helper()
	client, err := redisconn.Open(url)
	Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// AsUser returns rawURL with the given account in it.
func AsUser(t testing.TB, rawURL, name, password string) string {
	t.Helper()
	u, err := url.Parse(rawURL)
	Must(t, err)
	u.User = url.UserPassword(name, password)
	return u.String()
}
