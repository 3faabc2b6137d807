package cachesvc

import (
	"errors"
	"runtime"
	"slices"
	"time"
)

// maxPipelines is the most reads that one node has in flight. With their
// fills, they fit in go-redis's default pools.
const maxPipelines = 16

var errQueued = errors.New("cachesvc: redis: every pipeline stayed busy")

// readQueue holds the flights that wait to be read from one Redis node. Each
// node has its own, so a slow one holds up no other's keys. Cache.mu guards it.
//
// While Redis is quick, one pipeline is in flight at a time: the reads that
// queue behind it fill the next, and their misses then share a query. Another is
// added when the queue would fill it, or has waited for the linger time.
type readQueue[K ID, V any] struct {
	node      *node
	flights   []*flight[K, V] // the oldest first
	pipelines int
	starting  bool // one of the pipelines has yet to take its flights
	timer     *time.Timer
}

// linger spreads a node's pipelines evenly over the longest round trip.
func (c *Cache[K, V]) linger() time.Duration { return c.limits.RedisTimeout / maxPipelines }

// enqueue has a flight read from Redis. c.mu must be held.
func (c *Cache[K, V]) enqueue(f *flight[K, V]) {
	n := c.redis.nodeOf(f.key)
	q := c.queues[n]
	if q == nil {
		q = &readQueue[K, V]{node: n}
		c.queues[n] = q
	}
	f.queued = time.Now()
	q.flights = append(q.flights, f)
	if len(q.flights) == 1 || len(q.flights) == maxGroup {
		c.dispatch(q)
	}
}

// dispatch starts a pipeline if one is due, or else sets the timer. c.mu must be held.
func (c *Cache[K, V]) dispatch(q *readQueue[K, V]) {
	if q.starting {
		return // that pipeline calls again
	}
	if q.pipelines == maxPipelines {
		c.shed(q)
	}
	if len(q.flights) == 0 {
		return
	}
	switch waited := time.Since(q.flights[0].queued); {
	case q.pipelines == maxPipelines:
		c.dispatchIn(q, c.limits.RedisTimeout-waited)
	case q.pipelines > 0 && len(q.flights) < maxGroup && waited < c.linger():
		c.dispatchIn(q, c.linger()-waited)
	default:
		q.pipelines, q.starting = q.pipelines+1, true
		select {
		case c.idleReaders <- q:
		default:
			c.tasks.Go(func() { c.readLoop(q) })
		}
	}
}

func (c *Cache[K, V]) dispatchIn(q *readQueue[K, V], wait time.Duration) {
	if q.timer != nil {
		q.timer.Reset(wait)
		return
	}
	q.timer = time.AfterFunc(wait, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.dispatch(q)
	})
}

// shed sends to the database the flights that have queued for the time limit.
// Those within a linger of it go too, and share their query.
func (c *Cache[K, V]) shed(q *readQueue[K, V]) {
	now, n := time.Now(), 0
	if len(q.flights) == 0 || now.Sub(q.flights[0].queued) < c.limits.RedisTimeout {
		return
	}
	for n < len(q.flights) && now.Sub(q.flights[n].queued) >= c.limits.RedisTimeout-c.linger() {
		n++
	}
	for group := range slices.Chunk(q.pop(n), maxGroup) {
		c.tasks.Go(func() {
			c.redis.report(len(group), errQueued)
			c.bypass(group)
		})
	}
}

func (q *readQueue[K, V]) pop(n int) []*flight[K, V] {
	group := q.flights[:n:n]
	if q.flights = q.flights[n:]; len(q.flights) == 0 {
		q.flights = nil
	}
	return group
}

// readLoop sends a pipeline for q, and then for each queue that it is handed. It lasts as
// long as the cache, since a lone caller would wait for a new goroutine to grow its stack.
func (c *Cache[K, V]) readLoop(q *readQueue[K, V]) {
	for {
		c.sendPipeline(q)
		select {
		case q = <-c.idleReaders:
		case <-c.stopped:
			return
		}
	}
}

func (c *Cache[K, V]) sendPipeline(q *readQueue[K, V]) {
	// Callers that are ready to run go first, and so share this pipeline. With
	// none, this returns at once.
	runtime.Gosched()
	c.mu.Lock()
	group := q.pop(min(len(q.flights), maxGroup))
	q.starting = false
	c.dispatch(q)
	c.mu.Unlock()

	c.read(q.node, group, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		q.pipelines--
		c.dispatch(q)
	})
}
