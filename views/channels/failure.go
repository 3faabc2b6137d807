package channels

import (
	"cmp"
	"regexp"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/incident"
	"github.com/shelflife/shelflife/monitor/notify"
)

var explanations = map[notify.Cause]i18n.Text{
	notify.CauseRedirect:      "The address leads to a redirect, which is not followed. Enter the final address.",
	notify.CauseThrottled:     "The receiver asks for fewer messages.",
	notify.CauseReceiverFault: "The receiver has a fault of its own.",
	notify.CauseRefused:       "The receiver refused the message. Check the address and the secret.",
	notify.CauseWrongService:  "Something else answers at this address. Check the address and the kind of channel.",
	notify.CauseTLS:           "No secure connection could be made. Check the receiver's certificate and port.",
	notify.CauseTimeout:       "The receiver did not answer in time.",
	notify.CauseUnreachable:   "The receiver cannot be reached. Check the address and the network.",
	incident.CauseNoKey:       "The address is encrypted, and this server lacks the key. Start it with the right --secret-key, or enter the address again.",
}

func explain(cause notify.Cause) i18n.Text {
	return cmp.Or(explanations[cause], "The receiver did not accept the message.")
}

// Explain says in the viewer's terms why a message was not delivered.
func Explain(delivery incident.Delivery) i18n.Text {
	if delivery.Cause == "" {
		return Meaning(delivery.Error)
	}
	return explain(delivery.Cause)
}

// The first release logged failures as text alone. These patterns match that
// release's wording, so they never change.
var uncodedFailures = []struct {
	pattern *regexp.Regexp
	cause   notify.Cause
}{
	{regexp.MustCompile(`^HTTP 3`), notify.CauseRedirect},
	{regexp.MustCompile(`^HTTP 429`), notify.CauseThrottled},
	{regexp.MustCompile(`^HTTP 5`), notify.CauseReceiverFault},
	{regexp.MustCompile(`^HTTP 4|^refused with code|SMTP AUTH`), notify.CauseRefused},
	{regexp.MustCompile(`^the answer is not one`), notify.CauseWrongService},
	{regexp.MustCompile(`tls:|x509:|STARTTLS`), notify.CauseTLS},
	{regexp.MustCompile(`deadline exceeded|timeout`), notify.CauseTimeout},
	{regexp.MustCompile(`dial tcp|connection reset|EOF`), notify.CauseUnreachable},
	{regexp.MustCompile(`^unsupported protocol scheme "encrypted"`), incident.CauseNoKey},
}

// Meaning is Explain for a failure that was logged with no cause.
func Meaning(failure string) i18n.Text {
	for _, known := range uncodedFailures {
		if known.pattern.MatchString(failure) {
			return explain(known.cause)
		}
	}
	return explain(notify.CauseOther)
}
