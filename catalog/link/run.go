package link

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/shelflife/shelflife/catalog/changelog"
	"github.com/shelflife/shelflife/internal/loop"
)

const roundTimeout = time.Minute

// errSuperseded ends a run once another has begun, or the link has been removed.
var errSuperseded = errors.New("another instance has taken over the link")

// A run is one instance's time in charge of the link. It keeps nothing that must
// last: the next run starts with a comparison.
type run struct {
	*Link
	*Store
	log *slog.Logger
	// term is stored while this is the latest run, and every write here checks that it is.
	term   string
	source source
	// turn keeps a write-back from coming between the reading of a row and its record.
	turn *semaphore.Weighted

	comparing, compareSoon atomic.Bool

	// Each of the rest belongs to one loop.
	mark     watermark
	polledAt time.Time

	comparison      *comparison
	compareRequests int64
	restUntil       time.Time
	nextPage        loop.Signal

	position  changelog.Cursor
	nextWrite loop.Signal
}

func (l *Link) newRun(store *Store, log *slog.Logger) *run {
	return &run{Link: l, Store: store, log: log, term: rand.Text(), turn: semaphore.NewWeighted(1), nextPage: loop.NewSignal(), nextWrite: loop.NewSignal()}
}

// Run keeps the catalogue and the shop's tables in step until ctx ends. It is for
// one instance at a time.
func (l *Link) Run(ctx context.Context, store *Store, log *slog.Logger) {
	r := l.newRun(store, log)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	repeat := func(ctx context.Context, job loop.Loop, round func(context.Context) error) {
		job.Timeout, job.Log = roundTimeout, log
		job.Run(ctx, func(ctx context.Context) error {
			err := round(ctx)
			if errors.Is(err, errSuperseded) {
				stop()
			}
			return err
		})
	}

	starting, started := context.WithCancel(ctx)
	defer started()
	repeat(starting, loop.Loop{Name: "link_start", Every: min(l.Every, time.Second)}, func(ctx context.Context) error {
		s, err := r.takeOver(ctx)
		if err != nil {
			return err
		}
		if err := r.start(ctx, s); err != nil {
			return r.report(ctx, "read_error", s.ReadError, err)
		}
		started()
		return nil
	})

	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() { repeat(ctx, loop.Loop{Name: "link_poll", Every: l.Every}, r.pollRound) })
	loops.Go(func() { repeat(ctx, loop.Loop{Name: "link_compare", Every: l.Every, Wake: r.nextPage}, r.compareRound) })
	repeat(ctx, loop.Loop{Name: "link_write", Every: time.Second, Wake: r.nextWrite}, r.writeRound)
}

// takeOver makes this the latest run. A new link starts at the end of the change log.
func (r *run) takeOver(ctx context.Context) (state, error) {
	head, err := r.changes.Head(ctx)
	if err != nil {
		return state{}, err
	}
	first := state{ID: 1, Term: r.term, Every: r.Every, Position: head.String(), ReadAt: r.db.Now()}
	err = r.db.WithContext(ctx).Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoUpdates: clause.AssignmentColumns([]string{"term", "every"})}).Create(&first).Error
	if err != nil {
		return state{}, err
	}
	return r.state(ctx)
}

// start learns the query's columns, and stores which fields the table owns.
func (r *run) start(ctx context.Context, s state) (err error) {
	if r.source, err = r.prepare(ctx); err != nil {
		return err
	}
	if r.position, err = changelog.ParseCursor(s.Position); err != nil {
		return err
	}
	if r.polledAt = time.Now(); r.source.stamp != noStamp {
		_, newest, err := r.source.recent(ctx, r.source.lowestStamp(), 0, 1)
		if err != nil {
			return err
		}
		r.mark = watermark{{newest: newest}}
	}
	every := r.Every
	if r.source.stamp == noStamp { // only comparisons read the table
		every = max(every, r.CompareEvery)
	}
	err = r.setState(ctx, map[string]any{"definition": r.definition(), "edited_here": r.edited, "written_back": r.update.fields, "every": every, "read_error": ""})
	if err != nil {
		return err
	}
	return r.batches.SetLinked(ctx, r.source.owned(r.edited))
}

func (r *run) pollRound(ctx context.Context) error {
	s, err := r.ownState(ctx)
	if err != nil || s.PausedBy != "" {
		return err
	}
	return r.report(ctx, "read_error", s.ReadError, r.poll(ctx))
}

func (r *run) compareRound(ctx context.Context) error {
	s, err := r.ownState(ctx)
	if err != nil || s.PausedBy != "" {
		return err
	}
	return r.report(ctx, "compare_error", s.CompareError, r.compare(ctx, s))
}

func (r *run) writeRound(ctx context.Context) error {
	s, err := r.ownState(ctx)
	if err != nil {
		return err
	}
	busy, err := r.writeBack(ctx, s)
	if err == nil {
		defer r.nextWrite.Send()
	}
	if err = r.report(ctx, "write_error", s.WriteError, err); err != nil || busy {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, idleWait)
	defer cancel()
	_ = r.changes.Wait(waiting, r.position) // the next round meets any error again
	return nil
}

// report records that the shop's database failed in this round, or did not, for
// every instance to show. No other instance would do better, so the job keeps its lease.
func (r *run) report(ctx context.Context, column, stored string, err error) error {
	const longest = 1000
	var text string
	if failure, ok := errors.AsType[sourceError](err); ok && ctx.Err() == nil {
		text = failure.Error()
		text = strings.ToValidUTF8(text[:min(len(text), longest)], "")
		err = loop.External(err)
	} else if err != nil {
		return err
	}
	if text == stored {
		return err
	}
	return cmp.Or(r.setState(ctx, map[string]any{column: text}), err)
}

func (r *run) exclusively(ctx context.Context, work func() error) error {
	if err := r.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.turn.Release(1)
	return work()
}

func (r *run) ownState(ctx context.Context) (state, error) {
	s, err := r.state(ctx)
	if err == nil && s.Term != r.term {
		err = errSuperseded
	}
	return s, err
}

// setState sets columns of the link's row, unless a later run has begun.
func (r *run) setState(ctx context.Context, columns map[string]any) error {
	return r.setStateIn(r.db.WithContext(ctx), columns)
}

func (r *run) setStateIn(tx *gorm.DB, columns map[string]any) error {
	result := theLink(tx).Where("term = ?", r.term).Updates(columns)
	if result.Error == nil && result.RowsAffected == 0 {
		return errSuperseded
	}
	return result.Error
}

// write runs a transaction in Shelflife's database, unless a later run has begun.
func (r *run) write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	return r.db.Write(ctx, func(tx *gorm.DB) error {
		if err := r.setStateIn(tx, map[string]any{"term": r.term}); err != nil {
			return err
		}
		return fn(tx)
	})
}
