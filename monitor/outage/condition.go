package outage

import (
	"context"
	"errors"
	"math/bits"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/incident"
)

// A condition begins and ends by the outcomes of its latest checks.
type condition struct {
	desk   *incident.Desk
	scope  string
	firing bool
	// failures has a bit for each check, the latest lowest.
	failures uint
	since    time.Time
	// staleIfError is set for the conditions under which customers may get stale answers.
	staleIfError func() time.Duration
}

// record begins the condition once enough of the last checks have failed, and
// ends it once none has.
func (c *condition) record(at time.Time, err error, enough, last int) {
	if c.failures == 0 {
		c.since = at
	}
	c.failures = c.failures << 1 & (1<<last - 1)
	if err != nil {
		c.failures |= 1
	}
	switch failed := bits.OnesCount(c.failures); {
	case !c.firing && err != nil && failed >= enough:
		c.firing = true
		c.desk.Begin(incident.Report{
			Kind: incident.Unavailable, Scope: c.scope, Age: min(time.Since(c.since), time.Duration(last)*checkTimeout),
			Evidence: incident.Evidence{Detail: c.describe(err)},
		})
	case c.firing && failed == 0:
		c.firing = false
		c.desk.End(incident.Unavailable, c.scope)
	}
}

func (c *condition) describe(err error) i18n.Phrase {
	if c.staleIfError != nil && c.staleIfError() > 0 {
		return i18n.Say("Stale answers are allowed for %s seconds past expiry. The error was: %s", settings.Seconds(c.staleIfError()), err.Error())
	}
	if errors.Is(err, context.DeadlineExceeded) && c.scope != incident.ScopeRedis {
		return i18n.Say("The database gave no answer in time.")
	}
	// These two scopes report a state of the link, with a text that can be translated.
	if said, ok := errors.AsType[*problem.Error](err); ok && (c.scope == incident.ScopeLinkBehind || c.scope == incident.ScopeLinkWaiting) {
		return said.Phrase
	}
	return i18n.Say("The error was: %s", err.Error())
}
