// Package outage turns checks that keep failing into Unavailable incidents.
package outage

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/settings"
	"github.com/shelflife/shelflife/monitor/incident"
)

const (
	checkTimeout = 2 * time.Second
	// checksInARow must fail for an outage to begin, and succeed for it to end.
	checksInARow = 3
	// Refusals are sustained when they fall in sustained of the last window
	// checks, and over when they fall in none. A cold start refuses for less.
	window    = 10
	sustained = 5
)

// Detector watches one instance. Its zero value is ready to use.
type Detector struct {
	// Every is the time between two checks; zero means a second.
	Every time.Duration
	// Log may be nil.
	Log *slog.Logger
	// Settings, if set, let an incident say that customers may get stale answers.
	Settings interface{ Current() settings.Settings }

	lastRefusal atomic.Pointer[error]
}

// Refused notes that a customer got 503. It is cheap enough for the read path.
func (d *Detector) Refused(cause error) { d.lastRefusal.Store(&cause) }

var errStale = errors.New("the database failed or refused a read")

// AnsweredStale notes that a customer got a stale answer in place of a 503.
func (d *Detector) AnsweredStale() {
	if d.lastRefusal.Load() == nil {
		d.lastRefusal.Store(&errStale)
	}
}

func (d *Detector) staleIfError() time.Duration {
	if d.Settings == nil {
		return 0
	}
	return d.Settings.Current().StaleIfError
}

// Run pings the database, and tells desk when it is down or customers keep
// being refused, until ctx ends.
func (d *Detector) Run(ctx context.Context, ping func(context.Context) error, desk *incident.Desk) {
	database := condition{desk: desk, scope: incident.ScopeDatabase, staleIfError: d.staleIfError}
	customers := condition{desk: desk, scope: incident.ScopeCustomers, staleIfError: d.staleIfError}
	d.repeat(ctx, database.scope, ping, func(began time.Time, err error) {
		database.record(began, err, checksInARow, checksInARow)

		// A database that is down explains the refusals, and has its own incident.
		var refusal error
		if cause := d.lastRefusal.Swap(nil); cause != nil && (database.failures == 0 || customers.firing) {
			refusal = *cause
		}
		customers.record(began, refusal, sustained, window)
	})
}

// RunCheck repeats check until ctx ends. An incident of the given scope begins
// when it has failed three times in a row, and ends when it has passed as often.
func (d *Detector) RunCheck(ctx context.Context, scope string, check func(context.Context) error, desk *incident.Desk) {
	outage := condition{desk: desk, scope: scope}
	if scope == incident.ScopeReadOnly { // to a fill, such a database is one that does not answer
		outage.staleIfError = d.staleIfError
	}
	d.repeat(ctx, scope, check, func(began time.Time, err error) { outage.record(began, err, checksInARow, checksInARow) })
}

func (d *Detector) repeat(ctx context.Context, scope string, check func(context.Context) error, record func(began time.Time, err error)) {
	checks := loop.Loop{
		Name: "check_" + scope, Every: cmp.Or(d.Every, time.Second), Timeout: checkTimeout,
		Log: cmp.Or(d.Log, slog.New(slog.DiscardHandler)),
	}
	checks.Run(ctx, func(round context.Context) error {
		began := time.Now()
		err := check(round)
		if ctx.Err() == nil {
			record(began, err)
		}
		return err
	})
}
