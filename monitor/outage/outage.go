// Package outage notices that the database is away, or that customers keep
// being turned away, and says so as an Unavailable incident.
package outage

import (
	"context"
	"errors"
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/i18n"
	"github.com/shelflife/shelflife/monitor/incident"
)

const (
	checkEvery  = time.Second
	pingTimeout = 2 * time.Second
	// pingsInARow must fail for an outage to begin, and succeed for it to end.
	pingsInARow = 3
	// Refusals are sustained when they fall in sustained of the last window
	// checks, and over when they fall in none. A cold start refuses for less.
	window    = 10
	sustained = 5
)

// Detector watches one instance. Its zero value is ready to use.
type Detector struct {
	lastRefusal atomic.Pointer[error]
}

// Refused notes that a customer got 503. It is cheap enough for the read path.
func (d *Detector) Refused(cause error) { d.lastRefusal.Store(&cause) }

// Run pings the database every second and tells desk of outages, until ctx ends.
func (d *Detector) Run(ctx context.Context, ping func(context.Context) error, desk *incident.Desk) {
	database := condition{desk: desk, scope: incident.ScopeDatabase}
	customers := condition{desk: desk, scope: incident.ScopeCustomers}
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		pingCtx, cancel := context.WithTimeout(ctx, pingTimeout)
		began, err := time.Now(), ping(pingCtx)
		cancel()
		if ctx.Err() != nil {
			return
		}
		database.check(began, err, pingsInARow, pingsInARow)

		// A database that is away explains the refusals, and has its own incident.
		var refusal error
		if cause := d.lastRefusal.Swap(nil); cause != nil && (database.failures == 0 || customers.holds) {
			refusal = *cause
		}
		customers.check(began, refusal, sustained, window)
	}
}

// A condition begins and ends by the outcomes of its latest checks.
type condition struct {
	desk  *incident.Desk
	scope string
	holds bool
	// failures has a bit for each check, the latest lowest.
	failures uint
	since    time.Time
}

// check begins the condition once enough of the last checks have failed, and
// ends it once none has.
func (c *condition) check(at time.Time, err error, enough, last int) {
	if c.failures == 0 {
		c.since = at
	}
	c.failures = c.failures << 1 & (1<<last - 1)
	if err != nil {
		c.failures |= 1
	}
	switch failed := bits.OnesCount(c.failures); {
	case !c.holds && err != nil && failed >= enough:
		c.holds = true
		c.desk.Begin(incident.Report{
			Kind: incident.Unavailable, Scope: c.scope, Age: min(time.Since(c.since), time.Duration(last)*pingTimeout),
			Evidence: incident.Evidence{Detail: describe(err)},
		})
	case c.holds && failed == 0:
		c.holds = false
		c.desk.End(incident.Unavailable, c.scope)
	}
}

func describe(err error) i18n.Phrase {
	if errors.Is(err, context.DeadlineExceeded) {
		return i18n.Say("The database gave no answer in time.")
	}
	return i18n.Say("The error was: %s", err.Error())
}
