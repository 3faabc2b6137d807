// Package joblease runs a background job on one instance at a time, and moves
// it to another when that instance stops or dies.
package joblease

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/internal/database"
)

// DefaultTerm is how long a dead instance's jobs wait for a new holder.
const DefaultTerm = 6 * time.Second

// Leases takes job leases on behalf of one instance.
type Leases struct {
	// Term is how long a lease lasts without renewal. Set it before Run.
	Term time.Duration

	db     *database.DB
	log    *slog.Logger
	holder string
}

type jobLease struct {
	Name      string `gorm:"primaryKey"`
	Holder    string
	ExpiresAt time.Time
}

// New returns Leases with an identity of their own.
func New(db *database.DB, log *slog.Logger) *Leases {
	return &Leases{Term: DefaultTerm, db: db, log: log, holder: rand.Text()}
}

// Run calls job whenever this instance holds the named lease, until ctx ends.
// The job's context is cancelled before anyone else can take the lease, also
// when the database is out of reach. A process that is paused cannot notice in
// time, so a job must still be safe to repeat.
func (l *Leases) Run(ctx context.Context, name string, job func(ctx context.Context)) {
	for ctx.Err() == nil {
		if until, held := l.claim(ctx, name); held {
			l.hold(ctx, name, until, job)
		}
		l.pause(ctx)
	}
}

func (l *Leases) hold(ctx context.Context, name string, until time.Time, job func(ctx context.Context)) {
	ctx, stop := context.WithCancel(ctx)
	lapse := time.AfterFunc(time.Until(until), stop)
	defer lapse.Stop()

	done := make(chan struct{})
	go func() {
		defer close(done)
		defer stop()
		job(ctx)
	}()
	for l.pause(ctx) {
		if until, held := l.claim(ctx, name); held {
			lapse.Reset(time.Until(until))
		}
	}
	<-done
	l.release(ctx, name)
}

// claim takes or renews the lease, and returns when the holder must let go: a
// little before the term ends, so that the job has time to stop.
func (l *Leases) claim(ctx context.Context, name string) (until time.Time, held bool) {
	until = time.Now().Add(l.Term * 5 / 6)
	claimCtx, cancel := context.WithDeadline(ctx, until)
	defer cancel()

	db, now := l.db.WithContext(claimCtx), l.db.Now()
	// Reading first keeps the instances that are waiting their turn from writing.
	var lease jobLease
	result := db.Where("name = ?", name).Find(&lease)
	switch {
	case result.Error != nil:
	case result.RowsAffected == 0:
		result = db.Clauses(clause.OnConflict{DoNothing: true}).Create(&jobLease{Name: name, ExpiresAt: now})
	case lease.Holder != l.holder && lease.ExpiresAt.After(now):
		return until, false
	}
	if result.Error == nil {
		result = db.Model(&jobLease{}).
			Where("name = ? AND (holder = ? OR expires_at <= ?)", name, l.holder, now).
			Updates(jobLease{Holder: l.holder, ExpiresAt: now.Add(l.Term)})
	}
	if result.Error != nil && ctx.Err() == nil {
		l.log.Debug("cannot claim a job lease", "job", name, "error", result.Error)
	}
	return until, result.Error == nil && result.RowsAffected == 1
}

// release spares the next holder the wait. If it fails, the lease runs out.
func (l *Leases) release(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	l.db.WithContext(ctx).Where("name = ? AND holder = ?", name, l.holder).Delete(&jobLease{})
}

// pause waits for the next attempt, and reports whether ctx is still alive.
func (l *Leases) pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(l.Term / 6):
		return true
	}
}
