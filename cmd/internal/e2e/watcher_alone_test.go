package e2e

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/shelflife/shelflife/cmd/internal/app"
	"github.com/shelflife/shelflife/cmd/internal/apptest"
	"github.com/shelflife/shelflife/internal/testkit/notifytest"
	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/monitor/watch"
)

func TestTheWatcherRunsAloneOnAnyKeys(t *testing.T) {
	t.Parallel()
	server, slack := testserver.StartRedis(t), notifytest.StartHTTP(t, notify.Slack)
	config := app.WatchAloneConfig{
		Redis: server.URL(), KeyPrefix: []string{"session:"},
		MetricsAddr: testserver.FreeAddr(t), Notify: []string{"slack=" + slack.Target.URL},
	}
	ctx, stop := context.WithTimeout(t.Context(), testserver.Patience)
	defer stop()
	lines, out := io.Pipe()
	go func() { _ = out.CloseWithError(app.WatchAlone(ctx, config, out, testserver.Logger(t))) }()

	testserver.Eventually(t, "the watcher to be ready", func() bool {
		response, err := http.Get("http://" + config.MetricsAddr + "/readyz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	testserver.Must(t, server.Client.SetEx(ctx, "session:42", "v", time.Minute).Err())
	testserver.Must(t, server.Client.Del(ctx, "session:42").Err())

	var finding watch.Finding
	testserver.Must(t, json.NewDecoder(lines).Decode(&finding))
	if finding.Kind != watch.Delete || finding.Keys[0] != "session:42" {
		t.Errorf("got %+v", finding)
	}
	if message := slack.Await(t, 1)[0].Text; !strings.Contains(message, "session:") {
		t.Errorf("the channel got %q", message)
	}
	apptest.NewClient(t, "http://"+config.MetricsAddr).Get("/metrics").Want(http.StatusOK,
		`shelflife_watcher_events_total{kind="delete"} 1`, `shelflife_incidents_total{kind="delete"} 1`)

	stop()
	if rest, err := io.ReadAll(lines); err != nil || len(rest) > 0 {
		t.Errorf("it ended with %q, %v", rest, err)
	}
}
