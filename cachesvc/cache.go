package cachesvc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

var (
	// ErrRefused means that the database was not asked: it is at its limit, or
	// has been failing. Trying again in a second is reasonable.
	ErrRefused = errors.New("cachesvc: read refused")
	// ErrClosed means that the cache has been closed.
	ErrClosed = errors.New("cachesvc: closed")
)

// maxGroup is the most keys that share a pipeline or a query.
const maxGroup = 256

// Cache serves the rows of one [Source]. It is safe for concurrent use, and has
// no method that removes an entry.
type Cache[K ID, V any] struct {
	prefix, suffix string
	codec          Codec[V]
	owner          uint32
	origins        Origins
	limits         Limits
	lifetimes      func() Lifetimes
	observer       Observer
	log            *slog.Logger
	lifetimesLog   rate.Sometimes

	local    *localCopies[K, V]
	changes  *follower[K, V]
	filter   *filter[K]
	redis    *store
	database *loader[K, V]
	hot      *hotKeys[K]

	stop        context.CancelFunc
	stopped     <-chan struct{}
	tasks       sync.WaitGroup
	idleReaders chan *readQueue[K, V]

	mu      sync.Mutex
	flights map[flightKey[K]]*flight[K, V]
	queues  map[*node]*readQueue[K, V]
	closed  bool
}

// Answer is a row, or the knowledge that there is none.
type Answer[V any] struct {
	// Value is shared between callers and must not be changed.
	Value   V
	Found   bool
	Version int64
	Tier    Tier
	// Stale marks a spent local copy, given because the database could not answer.
	// No bound holds for it, but the instance knows of no later version.
	Stale bool
	// Expires is when the entry leaves Redis. It is zero if none was stored,
	// except in a local copy that lasts, which has the time that one would have had.
	Expires time.Time
}

// New starts a cache. It does no I/O, so Redis and the database may be down.
func New[K ID, V any](source Source[K, V], options Options) (*Cache[K, V], error) {
	options = options.withDefaults()
	if err := options.validate(); err != nil {
		return nil, err
	}
	if source.Load == nil {
		return nil, badSetting("Load", "is required")
	}
	c := &Cache[K, V]{
		prefix:       options.Prefix,
		suffix:       ":" + url.PathEscape(cmp.Or(source.Format, "v1")),
		codec:        newSafeCodec(cmp.Or[Codec[V]](source.Codec, jsonCodec[V]{}), options.Logger),
		origins:      cmp.Or[Origins](source.Origins, anyOrigin{}),
		owner:        checksum(source.Owner, nil),
		limits:       options.Limits,
		lifetimes:    options.Lifetimes,
		observer:     options.Observer,
		log:          options.Logger,
		lifetimesLog: rate.Sometimes{Interval: time.Minute},
		local:        newLocalCopies[K, V](options.Limits.LocalBytes),
		redis:        newStore(options),
		hot:          newHotKeys[K](time.Now()),
		flights:      make(map[flightKey[K]]*flight[K, V]),
		queues:       make(map[*node]*readQueue[K, V]),
		idleReaders:  make(chan *readQueue[K, V]),
	}
	c.changes = &follower[K, V]{read: source.Changes, local: c.local, short: options.ShortCopies, turn: make(chan struct{}, 1)}
	c.database = newLoader(source.Load, options, &c.tasks)
	c.filter = newFilter(source.Index, c.Lifetimes, options)

	var ctx context.Context
	ctx, c.stop = context.WithCancel(context.WithoutCancel(options.BaseContext()))
	c.stopped = ctx.Done()
	c.tasks.Go(func() { c.hot.decayLoop(ctx, c.log) })
	c.tasks.Go(func() { c.sweepLoop(ctx) })
	if c.followsLog() {
		c.tasks.Go(func() { c.followLoop(ctx) })
	}
	if source.Index != nil {
		c.tasks.Go(func() { c.filter.scanLoop(ctx) })
		c.tasks.Go(func() { c.filter.checkLoop(ctx) })
	}
	return c, nil
}

// Close lets the fills under way finish and stops the background work. It does
// not close the Redis client.
func (c *Cache[K, V]) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.stop()
	c.tasks.Wait()
}

// Key is the Redis key of an id's entry. The id is escaped, since a brace in it
// would part the entry from its lease in a cluster.
func (c *Cache[K, V]) Key(id K) string {
	if n, isNumber := any(id).(int64); isNumber { // the usual id, for a fifth of the cost
		return c.prefix + strconv.FormatInt(n, 10) + c.suffix
	}
	return c.prefix + url.PathEscape(fmt.Sprint(id)) + c.suffix
}

// Lifetimes returns the lifetimes in force. While Options.Lifetimes answers with
// invalid ones, these are the shortest there are, which break no promise.
func (c *Cache[K, V]) Lifetimes() Lifetimes {
	l := c.lifetimes()
	if err := l.Validate(); err != nil {
		c.lifetimesLog.Do(func() { c.log.Error("the lifetimes are not valid, so entries live for 1s", "error", err) })
		return Lifetimes{TTL: time.Second}
	}
	return l
}

// Limits returns the limits that the cache was started with.
func (c *Cache[K, V]) Limits() Limits { return c.limits }
