package watch

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	notificationsSetting = "notify-keyspace-events"
	// enableInterval spaces out attempts that do not stick.
	enableInterval = 5 * time.Second
)

// checkNotifications reads the flags where CONFIG is allowed. The canary proves
// only that writes and deletes are announced, not expiry and eviction.
func (s *session) checkNotifications(ctx context.Context) error {
	flags, known := "", false
	err := s.optionally("CONFIG GET", func() error {
		settings, err := s.client.ConfigGet(ctx, notificationsSetting).Result()
		flags, known = settings[notificationsSetting]
		return err
	})
	if err != nil || !known || sufficient(flags) {
		return err
	}

	s.probe.failure = s.notificationsOff(flags, fmt.Sprintf("%s is %q", notificationsSetting, flags))
	if !s.config.EnableNotifications || time.Since(s.enabledAt) < enableInterval {
		return nil
	}
	s.enabledAt = time.Now()
	return s.optionally("CONFIG SET", func() error {
		if err := s.client.ConfigSet(ctx, notificationsSetting, completed(flags)).Err(); err != nil {
			s.config.Log.Warn("cannot switch keyspace notifications on", "node", s.addr, "error", err)
			return err
		}
		s.config.Log.Info("switched keyspace notifications on", "node", s.addr, "were", flags)
		// At start nothing has been missed, unless the provider answers OK and
		// changes nothing.
		s.probe.failure.transient = s.coverage.status().ProvedAt.IsZero()
		return nil
	})
}

// sufficient reports whether the flags announce every removal, and every write
// of a string. "A" is all classes of event.
func sufficient(flags string) bool {
	flags = strings.Replace(flags, "A", "g$xe", 1)
	return !strings.ContainsFunc("Kg$xe", func(flag rune) bool { return !strings.ContainsRune(flags, flag) })
}

// completed returns "KA" and those of the flags that it does not imply, which
// other subscribers may need.
func completed(flags string) string {
	return "KA" + strings.Map(func(flag rune) rune {
		if strings.ContainsRune("KAg$lshzxetd", flag) {
			return -1
		}
		return flag
	}, flags)
}

func (s *session) notificationsOff(flags, detail string) *blindError {
	return &blindError{cause: NotificationsOff, detail: detail, fix: NotificationsFix(s.client.Options(), flags)}
}

// NotificationsFix returns the shell command that switches on all that a
// watcher needs, at a node whose flags are as given.
func NotificationsFix(node *redis.Options, flags string) string {
	host, port, _ := net.SplitHostPort(node.Addr)
	cli := "redis-cli -h " + host + " -p " + port
	if node.TLSConfig != nil {
		cli += " --tls"
	}
	return cli + " CONFIG SET " + notificationsSetting + " " + completed(flags)
}
