package cachesvc

import (
	"crypto/rand"
	"fmt"
	"time"
)

// A lease is the right to store the entries of a group.
//
// Taking turns is not enough, because a fill can stall for any time between its
// query and its write. Here A's lease runs out, and its write arrives last:
//
//	A  lease ── SELECT v1 ─────── stalls ─────────────────────── SETEX v1
//	          └──────── A's lease ────────┘
//	edit                    COMMIT v2
//	B                                       lease ── SELECT v2 ── SETEX v2
//
// v1 would then live a whole TTL from a moment that nobody can bound. So the
// write is fenced: one script checks that the lease still holds A's token, and
// stores only then. The query is sent once the lease is taken, so any fill that
// can store a row older than a commit took its lease before that commit, and has
// written within a lease of it or never will. TestStalledFillIsFenced forces this race.
type lease struct {
	token string
	// These are fixed before the lease is taken, so that they too are older than the query.
	lifetimes Lifetimes
	created   int64
}

// How soon a read that waits for another's fill looks again: at first, and at most.
const (
	firstPause = 2 * time.Millisecond
	lastPause  = 32 * time.Millisecond
)

// fill takes the leases of a group. Flights that find theirs held try again
// until the entry appears or the lease is free, and in the end go round Redis.
func (c *Cache[K, V]) fill(group []*flight[K, V]) {
	giveUp := time.Now().Add(c.limits.LeaseWait)
	waiting := c.tryFill(group, TierRedis)
	for pause := firstPause; len(waiting) > 0 && time.Now().Before(giveUp); pause = min(2*pause, lastPause) {
		time.Sleep(pause)
		waiting = c.tryFill(waiting, TierDatabase)
	}
	c.spawn(c.bypass, waiting)
}

// tryFill tries once for the leases of a group, and returns the flights that must
// wait. An entry that has appeared meanwhile answers its flight, as from tier.
func (c *Cache[K, V]) tryFill(group []*flight[K, V], tier Tier) (waiting []*flight[K, V]) {
	l := lease{token: rand.Text(), lifetimes: c.Lifetimes(), created: c.filter.created()}
	requests := make([]leaseRequest, len(group))
	for i, f := range group {
		requests[i] = leaseRequest{key: f.key, seen: f.seen, force: f.purpose == EventRefresh}
		if f.purpose == EventRefreshAhead {
			requests[i].dueBelow = f.dueBelow
		}
	}
	sent := time.Now()

	var held, failed []*flight[K, V]
	for i, reply := range c.redis.acquire(l.token, requests) {
		switch f := group[i]; {
		case reply.granted:
			held = append(held, f)
		case !f.hasCallers():
			c.finish(f, nil, reply.err) // Redis failed, or another fill does the work
		case reply.err != nil:
			failed = append(failed, f)
		case !reply.exists:
			waiting = append(waiting, f)
		default:
			if r, _ := c.accept(f, reply.stored, sent, l.lifetimes); r != nil {
				r.Tier = tier
				c.finish(f, r, nil)
			} else {
				waiting = append(waiting, f)
			}
		}
	}
	c.spawn(func(held []*flight[K, V]) { c.loadAndStore(l, held) }, held)
	c.spawn(c.bypass, failed)
	return waiting
}

// loadAndStore reads the rows of a group under its lease, stores them and frees the lease.
func (c *Cache[K, V]) loadAndStore(l lease, group []*flight[K, V]) {
	for _, f := range group {
		c.observer.Happened(f.purpose)
	}
	results := c.query(group, fillsFirst, l)
	writes := make([]write, len(group))
	for i, result := range results {
		writes[i] = result.write
	}
	sent := time.Now()

	for i, reply := range c.redis.write(l.token, writes) {
		f, r, err := group[i], results[i].reading, results[i].err
		switch {
		case err != nil: // the write only freed the lease
		case reply.err != nil:
			if !f.hasCallers() {
				err = reply.err
			}
		case reply.fenced:
			c.observer.Happened(EventFenced)
		default:
			c.observer.Happened(EventStored)
			r.Expires = sent.Add(writes[i].ttl)
		}
		c.finish(f, r, err)
	}
}

// bypass answers a group from the database. It has no lease, and stores nothing.
func (c *Cache[K, V]) bypass(group []*flight[K, V]) {
	for i, result := range c.query(group, afterFills, lease{lifetimes: c.Lifetimes()}) {
		c.observer.Happened(EventBypass)
		c.finish(group[i], result.reading, result.err)
	}
}

// A result is one row, ready for its callers and for Redis.
type result[V any] struct {
	reading *reading[V]
	write   write // with no entry when err is set
	err     error
}

// query reads the rows of a group.
func (c *Cache[K, V]) query(group []*flight[K, V], priority priority, l lease) []result[V] {
	ids := make([]K, len(group))
	for i, f := range group {
		ids[i] = f.id
	}
	loaded := c.database.load(ids, priority)

	results := make([]result[V], len(group))
	for i, f := range group {
		if loaded.err != nil {
			results[i] = result[V]{write: write{key: f.key}, err: loaded.err}
			continue
		}
		c.hot.countLoad(f.id, loaded.took)
		row, exists := loaded.rows[f.id]
		results[i] = c.resultOf(f.key, row, exists && !row.Withdrawn, loaded.sent, l)
	}
	return results
}

func (c *Cache[K, V]) resultOf(key string, row Row[V], found bool, sent time.Time, l lease) result[V] {
	answer := Answer[V]{Found: found, Version: row.Version, Tier: TierDatabase}
	var data []byte
	err := row.Err
	if found && err == nil {
		answer.Value = row.Value
		data, err = c.codec.Encode(row.Value)
	}
	if err != nil {
		return result[V]{write: write{key: key}, err: fmt.Errorf("%w %s: %w", errRow, key, err)}
	}
	ttl := l.lifetimes.randomTTL(found)
	entry := encodeEntry(key, header{
		owner: c.owner, found: found, version: row.Version, ttl: ttl, filled: sent, created: l.created, origin: c.origins.Own(),
	}, data)
	life := ttl - l.lifetimes.lastPart(ttl)
	return result[V]{
		reading: &reading[V]{Answer: answer, size: len(entry), sent: sent, lag: min(life, l.lifetimes.LocalLag), life: life, left: ttl},
		write:   write{key: key, entry: entry, ttl: ttl},
	}
}
