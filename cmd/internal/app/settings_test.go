package app

import (
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/shelflife/shelflife/internal/settings"
)

func settingsFrom(t *testing.T, demo bool, args ...string) (settings.Settings, error) {
	t.Helper()
	var flags SettingsFlags
	if _, err := kong.Must(&flags).Parse(args); err != nil {
		t.Fatal(err)
	}
	return flags.defaults(demo)
}

func TestSettingsFlags(t *testing.T) {
	if got, err := settingsFrom(t, false); err != nil || got != settings.Defaults() {
		t.Errorf("with no flags: %+v, %v", got, err)
	}
	if got, err := settingsFrom(t, true, "--ttl", "1m"); err != nil || got.TTL != time.Minute || got.Jitter != demoJitter {
		t.Errorf("a demo with its own TTL: %+v, %v", got, err)
	}
	for _, args := range [][]string{{"--ttl", "500ms"}, {"--ttl-jitter", "181s"}, {"--time-zone", "Mars"}} {
		if _, err := settingsFrom(t, false, args...); err == nil || !strings.HasPrefix(err.Error(), args[0]+": ") {
			t.Errorf("%v: %v", args, err)
		}
	}
}
