package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/watch"
)

func TestWatchFollowsEveryPrefixThatItIsGiven(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		env   string
		flags []string
		want  []string
	}{
		"the default":            {want: []string{"product:detail:"}},
		"two flags":              {flags: []string{"--key-prefix=a,b:", "--key-prefix=c:"}, want: []string{"a,b:", "c:"}},
		"the variable":           {env: "a,b:", want: []string{"a,b:"}},
		"two lines of it":        {env: "b:\nc:\n", want: []string{"b:", "c:"}},
		"a flag over a variable": {env: "a,b:", flags: []string{"--key-prefix=c:"}, want: []string{"c:"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, addr := testserver.StartRedis(t), testserver.FreeAddr(t)
			command := shelflife(t, t.TempDir(), append([]string{"watch", "--redis", server.URL(), "--metrics-addr", addr}, c.flags...)...)
			if c.env != "" {
				command.Env = append(command.Env, "SHELFLIFE_KEY_PREFIX="+c.env)
			}
			watcher := testserver.StartProcess(t, command)
			watcher.WaitFor(t, func() bool {
				response, err := http.Get("http://" + addr + "/readyz")
				return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
			})

			for _, prefix := range []string{"product:detail:", "a,b:", "b:", "c:"} {
				testserver.Must(t, server.Client.SetEx(t.Context(), prefix+"1", "v", time.Minute).Err())
				testserver.Must(t, server.Client.Del(t.Context(), prefix+"1").Err())
			}
			testserver.Must(t, server.Client.FlushDB(t.Context()).Err()) // reported after the deletes
			watcher.WaitFor(t, func() bool { return strings.Contains(watcher.Output(), `"kind":"flush"`) })

			var got []string
			for line := range strings.Lines(watcher.Output()) {
				var finding watch.Finding
				if json.Unmarshal([]byte(line), &finding) == nil && finding.Kind == watch.Delete {
					got = append(got, finding.Prefix)
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPrefixesThatCannotBeWatchedAreRefused(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"--key-prefix cannot be empty":     {"watch", "--redis=redis://" + testserver.FreeAddr(t), "--key-prefix=a:", "--key-prefix="},
		"--watch-prefix needs the watcher": onFreePorts(t, "--no-watch", "--watch-prefix=a:"),
	} {
		if said, err := shelflife(t, t.TempDir(), args...).CombinedOutput(); err == nil || !strings.Contains(string(said), want) {
			t.Errorf("got %v, %s; want %q", err, said, want)
		}
	}
}
