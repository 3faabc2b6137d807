// Package joblease runs a background job on one instance at a time, and moves
// it to another when that instance stops or dies, or the job stalls.
package joblease

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
)

// DefaultTerm is how long a dead instance's jobs wait for a new holder.
const DefaultTerm = 6 * time.Second

// holderPrefix tells this release's instances from those of the first. They give
// way, since they would word new incidents wrongly and skip the newer checks.
const holderPrefix = "2:"

// Leases takes job leases on behalf of one instance.
type Leases struct {
	// Term is how long a lease lasts without renewal. Set it before Run.
	Term time.Duration

	db     *database.DB
	log    *slog.Logger
	holder string
	jobs   sync.Map // the names given to Run
}

// New returns Leases with an identity of their own.
func New(db *database.DB, log *slog.Logger) *Leases {
	return &Leases{Term: DefaultTerm, db: db, log: log, holder: holderPrefix + rand.Text()}
}

// Run calls job whenever this instance holds the named lease, until ctx ends.
// The job's context is cancelled before anyone else can take the lease, also
// when the database is out of reach. A process that is paused cannot notice in
// time, so a job must still be safe to repeat.
//
// A job has stalled when one of its loops has had no successful round for its
// Timeout and a Term more. It then loses the lease.
func (l *Leases) Run(ctx context.Context, name string, job func(ctx context.Context)) {
	l.jobs.Store(name, nil)
	c := &candidate{Leases: l, name: name, job: job}
	loop.Loop{Name: name + "_lease", Every: l.Term / 6, Timeout: l.safeTerm(), Log: l.log}.Run(ctx, func(round context.Context) error {
		return c.step(round, ctx)
	})
	if c.current != nil {
		<-c.current.done
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = l.release(ctx, name) // if it fails, the lease runs out
	}
}

// safeTerm ends a little before the lease does, so that the job has time to stop.
func (l *Leases) safeTerm() time.Duration { return l.Term * 5 / 6 }

// A candidate competes for one lease.
type candidate struct {
	*Leases
	name string
	job  func(ctx context.Context)

	current *execution // nil unless the job is running, or stopping
	// notBefore lets another instance go first after a stall, or end its term.
	notBefore time.Time
}

// step takes, renews or gives up the lease. The job runs under parent.
func (c *candidate) step(ctx, parent context.Context) error {
	switch {
	case c.current == nil:
		return c.tryToStart(ctx, parent)
	case c.current.hasReturned():
		c.current = nil
		return c.release(ctx, c.name)
	case c.current.ctx.Err() != nil:
		return nil //nolint:nilerr // it is stopping; if it never does, the lease runs out
	}

	overdue, working := c.current.progress.Check()
	if overdue > c.Term {
		c.log.Warn("a background job makes no progress, so it gives up its lease", "job", c.name)
		c.current.cancel()
		c.notBefore = time.Now().Add(c.Term / 2)
		return c.markStalled(ctx, c.name)
	}
	until := time.Now().Add(c.safeTerm())
	held, err := c.renew(ctx, c.name, working)
	if held {
		c.current.expiry.Reset(time.Until(until))
	}
	return err
}

func (c *candidate) tryToStart(ctx, parent context.Context) error {
	if time.Now().Before(c.notBefore) {
		return nil
	}
	until := time.Now().Add(c.safeTerm())
	held, vacatedAt, err := c.acquire(ctx, c.name)
	if held {
		c.current = execute(parent, until, c.job)
	} else if !vacatedAt.IsZero() {
		c.notBefore = time.Now().Add(vacatedAt.Sub(c.db.Now()))
	}
	return err
}

// An execution is one call of a job.
type execution struct {
	ctx      context.Context
	cancel   context.CancelFunc
	expiry   *time.Timer // cancels ctx
	progress *loop.Progress
	done     chan struct{}
}

func execute(ctx context.Context, until time.Time, job func(ctx context.Context)) *execution {
	e := &execution{done: make(chan struct{})}
	ctx, e.progress = loop.WithProgress(ctx)
	e.ctx, e.cancel = context.WithCancel(ctx)
	e.expiry = time.AfterFunc(time.Until(until), e.cancel)
	go func() {
		defer close(e.done)
		defer e.expiry.Stop()
		defer e.cancel()
		job(e.ctx)
	}()
	return e
}

func (e *execution) hasReturned() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}
