package channels_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/views/channels"
)

// The failures come from real attempts, so that a change of their wording shows.
func TestFailuresAreExplained(t *testing.T) {
	answering := func(status int, body string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(untrusted.Close)

	for url, want := range map[string]string{
		answering(http.StatusFound, ""):                 "redirect",
		answering(http.StatusTooManyRequests, ""):       "fewer messages",
		answering(http.StatusBadGateway, ""):            "fault of its own",
		answering(http.StatusNotFound, ""):              "refused",
		answering(http.StatusOK, `{"errcode": 310000}`): "refused",
		answering(http.StatusOK, "<html>"):              "Something else answers",
		untrusted.URL:                                   "No secure connection",
		"http://" + testserver.FreeAddr(t):              "cannot be reached",
	} {
		err := notify.Sender{}.Send(t.Context(), notify.Target{Kind: notify.DingTalk, URL: url}, notify.Message{Title: "Test"})
		if err == nil {
			t.Fatalf("no failure where %q was expected", want)
		}
		if got := channels.Meaning(err.Error()); !strings.Contains(string(got), want) {
			t.Errorf("%v: explained as %q, want %q", err, got, want)
		}
	}
}
