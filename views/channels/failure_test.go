package channels_test

import (
	"strings"
	"testing"

	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
	"github.com/shelflife/shelflife/views/channels"
)

func TestFailuresAreExplainedByCauseOrElseByTheReleasedText(t *testing.T) {
	for _, c := range []struct {
		cause      notify.Cause
		text, want string
	}{
		{notify.CauseRedirect, "HTTP 302 Found", "redirect"},
		{notify.CauseThrottled, "HTTP 429 Too Many Requests", "fewer messages"},
		{notify.CauseReceiverFault, "HTTP 502 Bad Gateway", "fault of its own"},
		{notify.CauseRefused, "HTTP 404 Not Found", "refused"},
		{notify.CauseRefused, "refused with code 310000:", "refused"},
		{notify.CauseWrongService, "the answer is not one that this service gives: check the URL", "Something else answers"},
		{notify.CauseTLS, "tls: failed to verify certificate: x509: certificate signed by unknown authority", "No secure connection"},
		{notify.CauseTimeout, "context deadline exceeded", "in time"},
		{notify.CauseUnreachable, "dial tcp 127.0.0.1:9: connect: connection refused", "cannot be reached"},
		{incident.CauseNoKey, `unsupported protocol scheme "encrypted"`, "--secret-key"},
		{"from_a_later_release", "something new", "did not accept"},
	} {
		for _, delivery := range []incident.Delivery{{Cause: c.cause, Error: "HTTP 301, reworded"}, {Error: c.text}} {
			if got := channels.Explain(delivery); !strings.Contains(string(got), c.want) {
				t.Errorf("%+v: explained as %q, want %q", delivery, got, c.want)
			}
		}
	}
}
