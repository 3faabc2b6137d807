package watch_test

import (
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/redisacl"
	"github.com/shelflife/shelflife/monitor/watch"
)

func TestARestartIsABlindPeriodAndNotAFlush(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	send(t, server.Client, "FLUSHALL") // so that the restart changes the count of flushes
	r := watching(t, asWatcher(t, server.URL()))

	killed := time.Now()
	server.Restart(t)
	if period := r.awaitRecovery(t); period.Cause != watch.Restart || period.At.After(killed.Add(time.Second)) || period.Until.Before(killed) {
		t.Errorf("got %+v, want a restart around %s", period, killed)
	}
	r.expectOnly(t, watch.Blind)
	r.expectToSeeADelete(t, server.Client, prefix+"1")
}

func TestALostConnectionIsABlindPeriodThatStillShowsAFlush(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	proxy := testserver.StartProxy(t, server.Addr)
	r := watching(t, asWatcher(t, "redis://"+proxy.Addr))

	proxy.Cut()
	began := r.awaitBlind(t, watch.ConnectionLost)
	if r.Status()[0].Blind == nil {
		t.Error("the status does not show the blind period")
	}
	send(t, server.Client, "FLUSHDB")
	proxy.Mend(t)

	if ended := r.awaitRecovery(t); ended.Cause != watch.ConnectionLost || !ended.At.Equal(began.At) {
		t.Errorf("began as %+v, ended as %+v", began, ended)
	}
	r.awaitKind(t, watch.Flush)
}

func TestAFrozenServerIsABlindPeriod(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t)...)
	r := watching(t, asWatcher(t, server.URL()))

	server.Freeze()
	r.awaitBlind(t, watch.ConnectionLost)
	server.Thaw()
	r.awaitRecovery(t)
	r.expectOnly(t, watch.Blind)
}

func TestNotificationsSwitchedOffAreABlindPeriod(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		flags, fix string
		noConfig   bool
	}{
		"all":                        {flags: "", fix: "KA"},
		"another team's are kept":    {flags: "Ex", fix: "KAE"},
		"expiry":                     {flags: "Kg$e", fix: "KA"},
		"all, without CONFIG":        {flags: "", fix: "KA", noConfig: true},
		"deletes, without CONFIG":    {flags: "K$xe", fix: "KA", noConfig: true},
		"the writes, without CONFIG": {flags: "Kgxe", fix: "KA", noConfig: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := testserver.StartRedis(t, users(t)...)
			if c.noConfig {
				send(t, server.Client, "ACL SETUSER shelflife-watch -config|get")
			}
			r := watching(t, asWatcher(t, server.URL()))

			testserver.Must(t, server.Client.ConfigSet(t.Context(), "notify-keyspace-events", c.flags).Err())
			send(t, server.Client, "SETEX "+prefix+"1 100 v") // half of its events may arrive
			fix := r.awaitBlind(t, watch.NotificationsOff).Fix
			command, ok := strings.CutPrefix(fix, "redis-cli -h 127.0.0.1 -p "+testserver.Port(server.Addr)+" ")
			if !ok || command != "CONFIG SET notify-keyspace-events "+c.fix {
				t.Fatalf("the fix is %q", fix)
			}

			send(t, server.Client, command)
			r.awaitRecovery(t)
			r.expectOnly(t, watch.Blind)
		})
	}
}

func TestNotificationsAreSwitchedOnOnlyWhenAllowed(t *testing.T) {
	t.Parallel()
	config := append(usersFor(t, redisacl.Config{Prefix: prefix, EnableNotifications: true}), `notify-keyspace-events "Ex"`)
	server := testserver.StartRedis(t, config...)
	flags := func() string { return server.Client.ConfigGet(t.Context(), "notify-*").Val()["notify-keyspace-events"] }

	startWatcher(t, asWatcher(t, server.URL())).awaitBlind(t, watch.NotificationsOff)
	if flags() != "xE" {
		t.Fatalf("a watcher that may not change the flags made them %q", flags())
	}

	allowed := watching(t, asWatcher(t, server.URL()), func(c *watch.Config) { c.EnableNotifications = true })
	if flags() != "AKE" {
		t.Errorf("the flags are %q", flags())
	}
	allowed.expectOnly(t)

	send(t, server.Client, "CONFIG SET notify-keyspace-events E")
	if period := allowed.awaitRecovery(t); period.Cause != watch.NotificationsOff {
		t.Errorf("got %+v", period)
	}
}

func TestAWatcherThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	server := testserver.StartRedis(t, users(t, "user reader on >"+password+" %R~* &* +@all")...)
	replica := server.StartReplica(t)
	for name, c := range map[string]struct{ url, cause, detail string }{
		"wrong password":  {testserver.AsUser(t, server.URL(), "shelflife-watch", "wrong"), watch.Refused, "WRONGPASS"},
		"service account": {testserver.AsUser(t, server.URL(), "shelflife", password), watch.Refused, "NOPERM"},
		"no canary":       {testserver.AsUser(t, server.URL(), "reader", password), watch.Refused, "canary: NOPERM"},
		"replica":         {replica.URL(), watch.NotPrimary, "is a replica"},
		"no server":       {"redis://" + testserver.FreeAddr(t), watch.ConnectionLost, "refused"},
		"no sentinel":     {"redis://" + testserver.FreeAddr(t) + "?master_name=shop", watch.ConnectionLost, "refused"},
		"not a cluster":   {server.URL() + "?cluster=true", watch.Refused, "cluster support disabled"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := startWatcher(t, c.url).awaitKind(t, watch.Blind); got.Cause != c.cause || !strings.Contains(got.Detail, c.detail) {
				t.Errorf("want %s with %q", c.cause, c.detail)
			}
		})
	}
}

func TestADemotedServerRaisesNoAlarmAsItsKeysExpire(t *testing.T) {
	t.Parallel()
	server, successor := testserver.StartRedis(t, users(t)...), testserver.StartRedis(t)
	r := watching(t, asWatcher(t, server.URL()))

	send(t, server.Client, "REPLICAOF 127.0.0.1 "+testserver.Port(successor.Addr))
	send(t, successor.Client, "SETEX "+prefix+"1 1 v")
	awaitExpiry(t, successor.Client, prefix+"1")
	r.awaitBlind(t, watch.NotPrimary)

	send(t, server.Client, "REPLICAOF NO ONE")
	r.awaitRecovery(t)
	r.expectOnly(t, watch.Blind)
}
