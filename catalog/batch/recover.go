package batch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/problem"
)

const (
	pollEvery        = 25 * time.Millisecond
	heartbeatEvery   = 500 * time.Millisecond
	heartbeatTimeout = 5 * time.Second
	recoveryEvery    = 2 * time.Second
	recoveryTimeout  = time.Minute // to delete the rows of the largest batch
	// staleAfter is how long a batch may go without a heartbeat.
	staleAfter = 15 * time.Second
)

func errInterrupted() *problem.Error {
	return problem.Unavailable("batch_interrupted", "The batch was interrupted, and nothing was changed. Try again.")
}

// startHeartbeat tells every instance that the batch is being worked on, and how
// far that has got, until stop is called. On SQLite it waits for an apply's lock.
func (s *Store) startHeartbeat(ctx context.Context, b Batch, progress *atomic.Int64) (stop func()) {
	running, cancel := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() {
		for loop.Sleep(running, heartbeatEvery) == nil {
			columns := map[string]any{"touched_at": s.db.Now()}
			if progress != nil {
				columns["progress"] = progress.Load()
			}
			beat, endBeat := context.WithTimeout(ctx, heartbeatTimeout)
			sameAttempt(s.db.WithContext(beat), b).Updates(columns) // a missed beat is made up by the next
			endBeat()
		}
	})
	return func() {
		cancel()
		done.Wait()
	}
}

// Run fails the batches of processes that died while staging or applying them,
// and those that have awaited approval past their time, until ctx ends. Every instance may run it.
func (s *Store) Run(ctx context.Context) {
	recovery := loop.Loop{Name: "batch_recovery", Every: recoveryEvery, Timeout: recoveryTimeout, Log: s.log}
	recovery.Run(ctx, func(ctx context.Context) error {
		return errors.Join(s.failStale(ctx, s.db.Now().Add(-staleAfter)), s.stopOverdue(ctx))
	})
}

// failStale gives up on batches with no heartbeat since cutoff. If their owner
// is only slow, its last statement finds the state changed and it rolls back.
func (s *Store) failStale(ctx context.Context, cutoff time.Time) error {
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
			err = sameAttempt(db, b).Updates(&Batch{State: Failed, Failure: errInterrupted()}).Error
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Prune deletes the batches from before the given time that were never applied.
// Those that await approval stay, and so do rejected ones, as a record.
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
