// Package notify sends one message to one receiver, in that receiver's own
// protocol. It stores nothing and retries nothing.
package notify

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Kind is a protocol.
type Kind string

// The kinds.
const (
	Webhook      Kind = "webhook"
	Alertmanager Kind = "alertmanager"
	Slack        Kind = "slack"
	DingTalk     Kind = "dingtalk"
	Feishu       Kind = "feishu"
	WeCom        Kind = "wecom"
	Email        Kind = "email"
)

// Kinds returns every Kind.
func Kinds() []Kind {
	return []Kind{Slack, DingTalk, Feishu, WeCom, Email, Alertmanager, Webhook}
}

// Interval is the time to leave between messages to one receiver, so as to
// stay under its vendor's limit.
func (k Kind) Interval() time.Duration {
	if k == DingTalk || k == WeCom {
		return 4 * time.Second // they allow 20 a minute
	}
	return time.Second
}

// Target is a receiver. Its URL may be as secret as its Secret.
type Target struct {
	Kind Kind
	// URL is http(s)://…, or for Email smtp(s)://user@host:port.
	URL string
	// Secret signs Webhook, DingTalk and Feishu messages, and is the password
	// for Email.
	Secret string
	// From and To are for Email. To is a list of addresses, separated by commas.
	From, To string
}

// Host returns the part of the URL that is safe to show.
func (t Target) Host() string {
	address, err := url.Parse(t.URL)
	if err != nil {
		return ""
	}
	return address.Host
}

// String keeps secrets out of anything that prints a Target.
func (t Target) String() string { return string(t.Kind) + " at " + t.Host() }

// Timeout bounds one Send.
const Timeout = 10 * time.Second

// Error is a failed Send. It wraps no other error, because those quote the URL.
type Error struct {
	Reason string
	Cause  Cause
	// RetryAfter is how long the receiver wants to be left alone, if it said.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Reason }

// Sender sends messages. Its zero value is ready to use.
type Sender struct {
	// TLS, if set, replaces the system's trust for e-mail.
	TLS *tls.Config
}

// Send delivers message, or returns an *Error that is safe to show and to log.
// An e-mail counts as delivered if any recipient gets it.
func (s Sender) Send(ctx context.Context, target Target, message Message) error {
	_, err := s.Deliver(ctx, target, message)
	return err
}

// Deliver is Send that also returns the recipients of a delivered e-mail whom
// the server refused.
func (s Sender) Deliver(ctx context.Context, target Target, message Message) (refused []Refusal, err error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()

	switch target.Kind {
	case Webhook:
		err = sendWebhook(ctx, target, message)
	case Alertmanager:
		err = sendAlertmanager(ctx, target, message)
	case Slack:
		err = sendSlack(ctx, target, message)
	case DingTalk:
		err = sendDingTalk(ctx, target, message)
	case Feishu:
		err = sendFeishu(ctx, target, message)
	case WeCom:
		err = sendWeCom(ctx, target, message)
	case Email:
		refused, err = s.sendEmail(ctx, target, message)
	default:
		err = fmt.Errorf("unknown kind of channel %q", target.Kind)
	}
	if err == nil {
		return refused, nil
	}
	failure := &Error{Reason: err.Error(), Cause: causeOf(ctx, err)}
	errors.As(err, &failure)
	// A mail server answers in any encoding, and on several lines.
	words := strings.Fields(strings.ToValidUTF8(target.redact(failure.Reason), "?"))
	failure.Reason = shorten(strings.Join(words, " "), maxReasonBytes)
	return nil, failure
}

const maxReasonBytes = 300

// redact removes whatever a receiver may have echoed of the target's secrets.
func (t Target) redact(text string) string {
	const shortestToken = 12 // shorter parts of a URL are words such as "send"
	secrets := []string{t.Secret}
	if address, err := url.Parse(t.URL); err == nil {
		password, _ := address.User.Password()
		secrets = append(secrets, password)
		isSeparator := func(r rune) bool { return strings.ContainsRune("/?&=", r) }
		for part := range strings.FieldsFuncSeq(address.RequestURI(), isSeparator) {
			if len(part) >= shortestToken {
				secrets = append(secrets, part)
			}
		}
	}
	for _, secret := range secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[hidden]")
		}
	}
	return text
}
