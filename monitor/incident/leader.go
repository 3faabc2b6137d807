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

// NewDesk returns a Desk that keeps incidents in store. The instance with the job
// lease is the leader, and sends the messages. While the database is down,
// fallbackLease elects the leader instead.
func NewDesk(store *Store, leases *joblease.Leases, fallbackLease Claim, config Config) *Desk {
	desk := newDesk(&databaseBackend{store: store, leases: leases, fallbackLease: fallbackLease, waits: config.timing()}, config)
	desk.dispatcher.keys = store.keys
	return desk
}

const fallbackTerm = 15 * time.Second

type databaseBackend struct {
	store         *Store
	leases        *joblease.Leases
	fallbackLease Claim
	waits         timing
	hasLease      atomic.Bool

	// The rest describes the latest commits, and belongs to Run's goroutine.
	holder           string
	hadLeaseAtCommit bool
	failingSince     time.Time
	lastFailure      time.Time
	lastFallback     time.Time
}

func (s *databaseBackend) now() time.Time { return s.store.db.Now() }

func (s *databaseBackend) commit(ctx context.Context, pending backlog, from instance) (snapshot, []Incident, error) {
	// A snapshot read before the lease was won may lack what the last leader sent.
	s.holder, s.hadLeaseAtCommit = from.id, s.hasLease.Load()
	began := time.Now()
	current, opened, err := s.store.commit(ctx, pending, from)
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

func (s *databaseBackend) isLeader(ctx context.Context) bool {
	if s.failingSince.IsZero() {
		return s.hadLeaseAtCommit && s.hasLease.Load() && time.Since(s.lastFallback) > s.waits.rejoinAfter &&
			(time.Since(s.lastFailure) > s.waits.doubleCheckFor || s.fallbackLease(ctx, s.holder, fallbackTerm))
	}
	if time.Since(s.failingSince) < s.waits.fallbackAfter {
		return false
	}
	s.lastFallback = time.Now()
	return s.fallbackLease(ctx, s.holder, fallbackTerm)
}

func (s *databaseBackend) campaign(ctx context.Context) {
	s.leases.Run(ctx, "notify", func(ctx context.Context) {
		s.hasLease.Store(true)
		defer s.hasLease.Store(false)
		<-ctx.Done()
	})
}
