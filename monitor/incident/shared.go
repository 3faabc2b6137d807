package incident

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/joblease"
)

// Claim takes or renews, for term, a lease that does not need the database. It
// reports false only if another holder is known to have it: two messages are
// better than none.
type Claim func(ctx context.Context, holder string, term time.Duration) bool

// NewDesk returns a Desk that keeps incidents in store. Of all instances, the
// one with the job lease sends the messages; while the database is away, the
// one that wins claim does.
func NewDesk(store *Store, leases *joblease.Leases, claim Claim, config Config) *Desk {
	return newDesk(&sharedLedger{store: store, leases: leases, claim: claim}, config)
}

const (
	// cutOffAfter is how long commits must fail before an instance acts alone.
	cutOffAfter = 3 * time.Second
	claimTerm   = 15 * time.Second
	// rejoinAfter gives whoever spoke during an outage time to commit its receipts.
	rejoinAfter = 5 * time.Second
	// waryFor is how long after any failed commit the claim decides as well. The
	// outage may have been long enough for another instance to speak, if not for this one.
	waryFor = 10 * time.Second
)

type sharedLedger struct {
	store  *Store
	leases *joblease.Leases
	claim  Claim
	leads  atomic.Bool

	// The rest describes the latest commits, and belongs to Run's goroutine.
	holder       string
	ledAtCommit  bool
	failingSince time.Time
	lastFailure  time.Time
	lastCutOff   time.Time
}

func (s *sharedLedger) now() time.Time { return s.store.db.Now() }

func (s *sharedLedger) commit(ctx context.Context, heard backlog, from reporter) (book, []Incident, error) {
	// A book read before the lease was won may lack the last holder's receipts.
	s.holder, s.ledAtCommit = from.id, s.leads.Load()
	began := time.Now()
	current, opened, err := s.store.commit(ctx, heard, from)
	if err == nil {
		s.failingSince = time.Time{}
		return current, opened, nil
	}
	if s.failingSince.IsZero() {
		s.failingSince = began
	}
	s.lastFailure = time.Now()
	return current, opened, err
}

func (s *sharedLedger) maySpeak(ctx context.Context) bool {
	if s.failingSince.IsZero() {
		return s.ledAtCommit && s.leads.Load() && time.Since(s.lastCutOff) > rejoinAfter &&
			(time.Since(s.lastFailure) > waryFor || s.claim(ctx, s.holder, claimTerm))
	}
	if time.Since(s.failingSince) < cutOffAfter {
		return false
	}
	s.lastCutOff = time.Now()
	return s.claim(ctx, s.holder, claimTerm)
}

func (s *sharedLedger) campaign(ctx context.Context) {
	s.leases.Run(ctx, "notify", func(ctx context.Context) {
		s.leads.Store(true)
		defer s.leads.Store(false)
		<-ctx.Done()
	})
}
