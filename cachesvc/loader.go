package cachesvc

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

var (
	errBusy    = fmt.Errorf("%w: the database is at its limit", ErrRefused)
	errFailing = fmt.Errorf("%w: the database has been failing", ErrRefused)
	errLoad    = errors.New("cachesvc: load")
	errRow     = errors.New("cachesvc: load row") // the database answered, with a row that cannot be used
)

// Fills go first: each one that is stored takes load off the database, and a
// bypass takes none.
type priority int

const (
	fillsFirst priority = iota
	afterFills
	priorities
)

// loader is the only way to the database. It runs a limited number of queries,
// and merges whatever waits for one.
type loader[K ID, V any] struct {
	source   func(context.Context, []K) (map[K]Row[V], error)
	limits   Limits
	breaker  *breaker
	observer Observer
	log      *slog.Logger
	errorLog rate.Sometimes
	tasks    *sync.WaitGroup

	mu      sync.Mutex
	queues  [priorities][]*loadRequest[K, V]
	workers int
}

// A loadRequest is a group of ids that waits for a query.
type loadRequest[K ID, V any] struct {
	ids  []K
	done chan loaded[K, V]
}

type loaded[K ID, V any] struct {
	rows map[K]Row[V]
	sent time.Time
	took time.Duration
	err  error
}

func newLoader[K ID, V any](source func(context.Context, []K) (map[K]Row[V], error), options Options, tasks *sync.WaitGroup) *loader[K, V] {
	return &loader[K, V]{
		source:   source,
		limits:   options.Limits,
		breaker:  newBreaker("database", 5, options.Logger),
		observer: options.Observer,
		log:      options.Logger,
		errorLog: rate.Sometimes{Interval: 10 * time.Second},
		tasks:    tasks,
	}
}

// load reads ids with a query that is sent after the call. It never joins one
// that is already running, whose rows could be older than the caller's lease.
func (l *loader[K, V]) load(ids []K, p priority) loaded[K, V] {
	r := &loadRequest[K, V]{ids: ids, done: make(chan loaded[K, V], 1)}
	l.mu.Lock()
	l.queues[p] = append(l.queues[p], r)
	if l.workers < l.limits.Queries {
		l.workers++
		l.tasks.Go(l.work)
	}
	l.mu.Unlock()

	select {
	case result := <-r.done:
		return result
	case <-time.After(l.limits.QueueWait):
		if l.dequeue(r, p) {
			return loaded[K, V]{err: errBusy}
		}
		return <-r.done
	}
}

// dequeue takes a request out of its queue, unless a worker already has.
func (l *loader[K, V]) dequeue(r *loadRequest[K, V], p priority) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.Index(l.queues[p], r)
	if i >= 0 {
		l.queues[p] = slices.Delete(l.queues[p], i, i+1)
	}
	return i >= 0
}

func (l *loader[K, V]) work() {
	for {
		requests, ids := l.take()
		if len(requests) == 0 {
			return
		}
		slices.Sort(ids)
		result := l.query(slices.Compact(ids))
		for _, r := range requests {
			r.done <- result
		}
	}
}

// take returns the requests for the next query, or retires the worker.
func (l *loader[K, V]) take() (requests []*loadRequest[K, V], ids []K) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for p, queue := range l.queues {
		n := 0
		for ; n < len(queue) && len(ids)+len(queue[n].ids) <= maxGroup; n++ {
			requests, ids = append(requests, queue[n]), append(ids, queue[n].ids...)
		}
		l.queues[p] = slices.Delete(queue, 0, n)
	}
	if len(requests) == 0 {
		l.workers--
	}
	return requests, ids
}

// query tells the breaker only of queries that ran. If refusals counted too,
// an open breaker would keep itself open.
func (l *loader[K, V]) query(ids []K) loaded[K, V] {
	done, open := l.breaker.Allow()
	if open != nil {
		return loaded[K, V]{err: errFailing}
	}
	sent := time.Now()
	rows, err := l.callSource(ids)
	took := time.Since(sent)
	done(err)
	l.observer.Loaded(len(ids), took, err)
	if err != nil {
		err = fmt.Errorf("%w: %w", errLoad, err)
		l.errorLog.Do(func() { l.log.Error("the database failed", "error", err) })
	}
	return loaded[K, V]{rows: rows, sent: sent, took: took, err: err}
}

func (l *loader[K, V]) callSource(ids []K) (rows map[K]Row[V], err error) {
	defer recoverAs(&err)
	ctx, cancel := context.WithTimeout(context.Background(), l.limits.QueryTimeout)
	defer cancel()
	return l.source(ctx, ids)
}

func (l *loader[K, V]) pressure() (queries, queued int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, queue := range l.queues {
		for _, r := range queue {
			queued += len(r.ids)
		}
	}
	return l.workers, queued
}
