package incident

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/problem"
	"github.com/shelflife/shelflife/monitor/watch"
)

// Trace is a short, costly look at every command that Redis runs.
type Trace struct {
	Actor  string    `json:"actor,omitempty"`
	EndsAt time.Time `json:"ends_at,omitzero"`
	// Error says why it ended early.
	Error string `json:"error,omitempty"`
}

// Tracer runs one trace at a time, over all instances, and adds the callers
// that it names to the open incidents.
type Tracer struct {
	store   *Store
	desk    *Desk
	watcher *watch.Watcher
	jobs    chan traceJob
	wake    loop.Signal
}

type traceJob struct {
	incidentID int64
	trace      Trace
}

// NewTracer returns a Tracer. Traces run only while Run does.
func NewTracer(store *Store, desk *Desk, watcher *watch.Watcher) *Tracer {
	return &Tracer{store: store, desk: desk, watcher: watcher, jobs: make(chan traceJob, 1), wake: loop.NewSignal()}
}

// Traceable reports whether a trace could tell more about the incident. Redis
// does not show refused commands to one, but names their callers anyway.
func (i Incident) Traceable() bool {
	return i.Kind.HasCaller() && i.Kind != Blocked && i.State() != Resolved
}

// Start begins a trace for an incident, and returns at once.
func (t *Tracer) Start(ctx context.Context, id int64, length time.Duration, actor string) error {
	if length < time.Second || length > watch.MaxTrace {
		return problem.Invalid("bad_trace_length", "A trace lasts from 1 to 60 seconds.").On("duration")
	}
	job := traceJob{id, Trace{Actor: actor, EndsAt: t.store.db.Now().Add(length)}}
	err := t.store.write(ctx, func(tx *gorm.DB) error {
		incident, err := getIncident(tx, id)
		if err != nil {
			return err
		}
		if !incident.Traceable() {
			return problem.Conflict("not_traceable", "Only an open incident of deletes, flushes or tampering can be traced.")
		}
		now := t.store.db.Now()
		var recent []Incident
		if err := tx.Where("resolved_at IS NULL OR resolved_at > ?", now.Add(-watch.MaxTrace)).Find(&recent).Error; err != nil {
			return err
		}
		if slices.ContainsFunc(recent, func(other Incident) bool { return other.Trace.EndsAt.After(now) }) {
			return problem.Conflict("trace_running", "A trace is already running. Wait for it to end.")
		}
		return respond(tx, id, actor, Incident{Trace: job.trace}, "Started a trace for incident %s")
	})
	if err != nil {
		return err
	}
	select {
	case t.jobs <- job:
		t.wake.Send()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run carries out the traces that are started, until ctx ends.
func (t *Tracer) Run(ctx context.Context) {
	rounds := loop.Loop{Name: "trace", Every: time.Second, Timeout: watch.MaxTrace + 2*commitTimeout, Wake: t.wake, Log: t.desk.config.Log}
	rounds.Run(ctx, func(ctx context.Context) error {
		select {
		case job := <-t.jobs:
			return t.trace(ctx, job)
		default:
			return nil
		}
	})
}

// trace records a failure on the incident, and returns an error only if it cannot.
func (t *Tracer) trace(ctx context.Context, job traceJob) error {
	failure := t.watcher.Trace(ctx, job.trace.EndsAt.Sub(t.store.db.Now()), t.desk.Observe)
	if failure == nil {
		return nil
	}
	job.trace.EndsAt, job.trace.Error = t.store.db.Now(), printable(failure.Error())
	err := t.store.write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&Incident{ID: job.incidentID}).Updates(Incident{Trace: job.trace}).Error
	})
	if err != nil {
		return fmt.Errorf("record that a trace failed (%w): %w", failure, err)
	}
	return nil
}
