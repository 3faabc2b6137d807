package notify

import (
	"encoding/json"
	"strings"
	"time"
)

// Message is one notification, worded for people and described for programs.
type Message struct {
	// ID stays the same when a message is sent again.
	ID    string
	Title string
	// Lines come most important first: a receiver with little room loses the last.
	Lines []Line
	Link  string

	// Event names the event for a webhook, such as "incident.opened".
	Event string
	// Data is the JSON object that a webhook gets beside the words.
	Data json.RawMessage
	// Labels identify the alert to Alertmanager, over all of its messages.
	Labels map[string]string
	// EndsAt is zero while the trouble lasts.
	StartsAt, EndsAt time.Time
}

// Line is one line of a message.
type Line struct {
	Text string
	// Verbatim marks the sender's own words, such as a command to paste. Any
	// other line may quote untrusted text, and is escaped for chat.
	Verbatim bool
}

// plainBody is the lines as they are, for receivers that have no markup.
func (m Message) plainBody() string {
	lines := make([]string, len(m.Lines))
	for i, line := range m.Lines {
		lines[i] = line.Text
	}
	return strings.Join(lines, "\n")
}

// chatBody is the lines with nothing left that a chat would act on.
func (m Message) chatBody() string {
	lines := make([]string, len(m.Lines))
	for i, line := range m.Lines {
		lines[i] = line.Text
		if !line.Verbatim {
			lines[i] = escapeMarkup(line.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// chatText is the whole message in at most limit bytes. The link always fits.
func (m Message) chatText(limit int) string {
	text := shorten(escapeMarkup(m.Title)+"\n"+m.chatBody(), limit-len(m.Link)-1)
	return strings.TrimSpace(text + "\n" + m.Link)
}

// escapeMarkup swaps what makes a mention, a link or markup for a look-alike. Only
// Slack has escapes; the others act on tags even in plain text.
func escapeMarkup(text string) string {
	return strings.NewReplacer(
		"<", "‹", ">", "›", "@", "＠", "`", "ˋ", "**", "∗∗", "~~", "∼∼", "](", "] (", "://", "[:]//",
	).Replace(text)
}

// shorten cuts text to at most limit bytes, between characters.
func shorten(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(0, limit-len(ellipsis))], "") + ellipsis
}
