package batch

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/problem"
)

const (
	pollEvery        = 25 * time.Millisecond
	heartbeatEvery   = 500 * time.Millisecond
	heartbeatTimeout = 5 * time.Second
	sweepEvery       = 2 * time.Second
	// staleAfter is how long a silent batch is believed to be still in hand.
	staleAfter = 15 * time.Second
)

func errInterrupted() *problem.Error {
	return problem.Unavailable("batch_interrupted", "The batch was interrupted, and nothing was changed. Try again.")
}

// keepAlive shows every instance that the batch is in hand, and how far it has
// got, until stop is called. On SQLite an apply's own lock keeps it waiting.
func (s *Store) keepAlive(ctx context.Context, b Batch, progress *atomic.Int64) (stop func()) {
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-stopped:
				return
			case <-time.After(heartbeatEvery):
			}
			columns := map[string]any{"touched_at": s.db.Now()}
			if progress != nil {
				columns["progress"] = progress.Load()
			}
			beat, cancel := context.WithTimeout(ctx, heartbeatTimeout)
			held(s.db.WithContext(beat), b).Updates(columns) // a missed beat is made up by the next
			cancel()
		}
	}()
	return func() {
		close(stopped)
		<-done
	}
}

// Run clears up after processes that died with a batch in hand, until ctx ends.
// Every instance may run it.
func (s *Store) Run(ctx context.Context) {
	for {
		if err := s.sweep(ctx, s.db.Now().Add(-staleAfter)); err != nil && ctx.Err() == nil {
			s.log.Debug("cannot look for interrupted batches", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
		}
	}
}

// sweep gives up on batches that have been silent since cutoff. If their owner
// is only slow, its last statement finds the state changed and it rolls back.
func (s *Store) sweep(ctx context.Context, cutoff time.Time) error {
	db := s.db.WithContext(ctx)
	var stale []Batch
	if err := db.Where("state IN ? AND touched_at < ?", []State{Staging, Applying}, cutoff).Find(&stale).Error; err != nil {
		return err
	}
	for _, b := range stale {
		s.log.Warn("a batch was interrupted, and changed nothing", "batch", b.ID, "state", b.State)
		var err error
		if b.State == Staging {
			err = s.discard(ctx, b.ID, Staging)
		} else {
			err = held(db, b).Updates(&Batch{State: Failed, Failure: errInterrupted()}).Error
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Prune deletes the batches from before the given time that were never applied.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	db := s.db.WithContext(ctx)
	var ids []int64
	err := db.Model(&Batch{}).Where("state IN ? AND touched_at < ?", []State{Draft, Failed, Discarded}, before).Pluck("id", &ids).Error
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := s.discard(ctx, id, Draft, Failed, Discarded); err != nil {
			return err
		}
		if err := inState(db, id, Discarded).Delete(&Batch{}).Error; err != nil {
			return err
		}
	}
	return nil
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollEvery):
		return nil
	}
}
