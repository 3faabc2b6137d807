package incident

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/notify"
)

// Channel is somewhere that messages go.
type Channel struct {
	ID          int64
	Name        string
	Target      notify.Target `gorm:"embedded;embeddedPrefix:target_"`
	MinSeverity Severity
	Lang        i18n.Lang
	Paused      bool
	// Prefixes, if there are any, limit the channel to incidents about those keys.
	Prefixes Prefixes
	// Events are those that it gets beside incidents. The Store keeps
	// EventCursor, which is the cursor after the last that it was sent.
	Events      Subscription
	EventCursor string
	// Since is when the channel was added, or last resumed. It gets no message
	// about an incident that had ended by then.
	Since time.Time
}

const (
	maxNameLength  = 64
	maxTargetBytes = 2000
)

// ParseChannel reads a channel from the command line: KIND=URL, and after a #
// any of secret, min, lang, from, to and prefix, written like a query. Only
// prefix may be repeated.
//
//	dingtalk=https://robot.example/send?access_token=…#secret=SEC…&min=critical&lang=zh
func ParseChannel(spec string) (Channel, error) {
	spec, fragment, _ := strings.Cut(spec, "#")
	kind, address, _ := strings.Cut(spec, "=")
	// A plus sign in a secret or an address is itself, not a space.
	options, err := url.ParseQuery(strings.ReplaceAll(fragment, "+", "%2B"))
	take := func(name string) string {
		defer options.Del(name)
		return options.Get(name)
	}
	channel := Channel{
		Name:        "command line",
		Target:      notify.Target{Kind: notify.Kind(kind), URL: address, Secret: take("secret"), From: take("from"), To: take("to")},
		MinSeverity: cmp.Or(Severity(take("min")), Info),
		Lang:        cmp.Or(i18n.Lang(take("lang")), i18n.English),
	}
	channel.Prefixes = Prefixes(strings.Join(options["prefix"], "\n"))
	if options.Del("prefix"); err != nil || len(options) > 0 {
		return Channel{}, problem.Invalid("bad_channel_options", "After the #, only secret, min, lang, from, to and prefix are allowed, as in #min=warning&lang=zh.")
	}
	if err := channel.validate(); err != nil {
		return Channel{}, err
	}
	channel.Name = channel.Target.String()
	return channel, nil
}

// fingerprint covers the URL's host alone, since the rest of it is secret.
func (c Channel) fingerprint(host string) string {
	shown := fmt.Appendf(nil, "%q %q %q %q %q %q %q %q %t", c.Name, host, c.Target.From, c.Target.To, c.MinSeverity, c.Lang, c.Prefixes, c.Events, c.Paused)
	return fmt.Sprintf("%.8x", sha256.Sum256(shown))
}

// validate quotes no value in its messages: any of them may be a misplaced secret.
func (c Channel) validate() error {
	var problems []error
	refuse := func(field string, text i18n.Text) {
		problems = append(problems, problem.Invalid("bad_channel", text).On(field))
	}
	if c.Name == "" || utf8.RuneCountInString(c.Name) > maxNameLength || !utf8.ValidString(c.Name) {
		refuse("name", "Give the channel a name of up to 64 characters.")
	}
	if !slices.Contains(Severities(), c.MinSeverity) {
		refuse("min_severity", "The least severity must be info, warning or critical.")
	}
	if c.Lang != i18n.English && c.Lang != i18n.Chinese {
		refuse("lang", "The language must be en or zh.")
	}
	if len(c.Prefixes) > maxTargetBytes || !utf8.ValidString(string(c.Prefixes)) {
		refuse("prefixes", "This must be text of at most 2,000 bytes.")
	}
	for name := range strings.FieldsSeq(string(c.Events)) {
		if !EventType(name).GoesTo(c.Target.Kind) {
			refuse("events", "Only a webhook takes batch.applied, batch.visible, sale.started and sale.ended. A chat or e-mail also takes batch.awaiting_approval.")
			break
		}
	}
	if !slices.Contains(notify.Kinds(), c.Target.Kind) {
		refuse("kind", "The kind must be slack, dingtalk, feishu, wecom, email, alertmanager or webhook.")
	} else {
		validateTarget(c.Target, refuse)
	}
	return errors.Join(problems...)
}

func validateTarget(target notify.Target, refuse func(field string, text i18n.Text)) {
	for _, field := range [][2]string{{"url", target.URL}, {"secret", target.Secret}, {"from", target.From}, {"to", target.To}} {
		if len(field[1]) > maxTargetBytes || !utf8.ValidString(field[1]) {
			refuse(field[0], "This must be text of at most 2,000 bytes.")
		}
	}
	hasScheme := func(schemes ...string) bool {
		address, err := url.Parse(target.URL)
		return err == nil && address.Hostname() != "" && slices.Contains(schemes, address.Scheme)
	}
	if target.Kind != notify.Email {
		if !hasScheme("https", "http") {
			refuse("url", "The address must be a whole URL that starts with https:// or http://.")
		}
		if _, err := notify.WebhookKey(target.Secret); err != nil && target.Kind == notify.Webhook {
			refuse("secret", "A secret that starts with whsec_ must go on in base64.")
		}
		return
	}
	if !hasScheme("smtp", "smtps") {
		refuse("url", "The mail server must look like smtp://user@host:587 or smtps://user@host:465.")
	}
	if _, err := mail.ParseAddress(target.From); err != nil {
		refuse("from", "The sender must be one e-mail address.")
	}
	if _, err := mail.ParseAddressList(target.To); err != nil {
		refuse("to", "The recipients must be e-mail addresses, separated by commas.")
	}
}
