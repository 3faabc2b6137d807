package channels

import (
	"regexp"

	"github.com/shelflife/shelflife/internal/i18n"
)

// A failure is stored as the network or the receiver worded it. The first
// pattern that fits says what that means.
var failures = []struct {
	pattern *regexp.Regexp
	meaning i18n.Text
}{
	{regexp.MustCompile(`^HTTP 3`), "The address leads to a redirect, which is not followed. Enter the final address."},
	{regexp.MustCompile(`^HTTP 429`), "The receiver asks for fewer messages."},
	{regexp.MustCompile(`^HTTP 5`), "The receiver has a fault of its own."},
	{regexp.MustCompile(`^HTTP 4|^refused with code|SMTP AUTH`), "The receiver refused the message. Check the address and the secret."},
	{regexp.MustCompile(`^the answer is not one`), "Something else answers at this address. Check the address and the kind of channel."},
	{regexp.MustCompile(`tls:|x509:|STARTTLS`), "No secure connection could be made. Check the receiver's certificate and port."},
	{regexp.MustCompile(`deadline exceeded|timeout`), "The receiver did not answer in time."},
	{regexp.MustCompile(`dial tcp|connection reset|EOF`), "The receiver cannot be reached. Check the address and the network."},
}

// Meaning says in the viewer's terms why a message was not delivered.
func Meaning(failure string) i18n.Text {
	for _, known := range failures {
		if known.pattern.MatchString(failure) {
			return known.meaning
		}
	}
	return "The receiver did not accept the message."
}
