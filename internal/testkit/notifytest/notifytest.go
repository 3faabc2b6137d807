// Package notifytest runs receivers for tests, on loopback, that check messages
// and answer as the real services are documented to.
package notifytest

import (
	"slices"
	"sync"
	"testing"

	"github.com/shelflife/shelflife/internal/testkit/testserver"
)

// The secrets that every Receiver expects.
const (
	Token  = "T0kenThatMustStaySecret"
	Secret = "S3cret+ThatMustStayHidden"
)

// Mood is how a Receiver answers a well-formed message.
type Mood int

// The moods.
const (
	Accepting Mood = iota
	Throttling
	Broken
)

// Message is a message that a Receiver accepted.
type Message struct {
	// Text is what a person would read.
	Text string
	// ID is set by webhooks and e-mail.
	ID string
	// Raw is the request's body, or the whole e-mail.
	Raw string
	// Recipients are those of an e-mail's envelope.
	Recipients []string
}

// Target has the fields of a notify.Target, which this package may not import.
type Target struct {
	Kind, URL, Secret, From, To string
}

// Receiver stands in for one service.
type Receiver struct {
	// Target reaches the Receiver with the right secrets.
	Target Target

	mu       sync.Mutex
	mood     Mood
	accepted []Message
}

// SetMood changes how later messages are answered.
func (r *Receiver) SetMood(mood Mood) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mood = mood
}

// Messages returns those accepted so far.
func (r *Receiver) Messages() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.accepted)
}

// Await waits for at least count messages, and returns all there are.
func (r *Receiver) Await(t testing.TB, count int) []Message {
	t.Helper()
	testserver.Eventually(t, "messages at "+r.Target.Kind, func() bool { return len(r.Messages()) >= count })
	return r.Messages()
}

// offer keeps a message if the Receiver is Accepting.
func (r *Receiver) offer(message Message) Mood {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.mood == Accepting {
		r.accepted = append(r.accepted, message)
	}
	return r.mood
}
