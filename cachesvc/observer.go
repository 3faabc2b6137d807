package cachesvc

import "time"

// Tier is where an answer came from.
type Tier uint8

// The tiers, in the order they are asked.
const (
	TierLocal Tier = iota
	TierFilter
	TierRedis
	TierDatabase // the call waited for a query, its own or another's
)

// Tiers is the number of tiers, for an array indexed by them.
const Tiers = int(TierDatabase) + 1

func (t Tier) String() string { return [Tiers]string{"local", "filter", "redis", "database"}[t] }

// Event is something that happened to a key on its way through the cache. Its
// text suits a metric label.
type Event string

// The first four say why a key is read from the database.
const (
	EventFill         Event = "fill"          // a caller missed
	EventRefreshAhead Event = "refresh_ahead" // a caller hit an entry near its end
	EventRefresh      Event = "refresh"       // Refresh was called
	EventBypass       Event = "bypass"        // Redis failed, or another's fill took too long

	EventStored     Event = "stored"      // an entry was written
	EventFenced     Event = "fenced"      // a fill lost its lease and wrote nothing
	EventUnusable   Event = "unusable"    // an entry was damaged, or its TTL impossible
	EventForeign    Event = "foreign"     // an entry had another owner, or origin
	EventRedisError Event = "redis_error" // Redis failed, or its breaker was open
	EventStale      Event = "stale"       // a spent local copy answered, since the database could not
)

// Observer is told what a cache does. Its methods are called concurrently, on
// the read path, and must not block.
type Observer interface {
	// Answered is called for each id that is answered, found or not.
	Answered(tier Tier)
	// Failed is called once for each call in which the database fails an id, or refuses it.
	Failed(err error)
	// Loaded is called after each call of Load.
	Loaded(ids int, took time.Duration, err error)
	// Happened is called for each key that meets an event.
	Happened(event Event)
}

// NopObserver ignores everything. Embed it to observe only some things.
type NopObserver struct{}

// Answered does nothing.
func (NopObserver) Answered(Tier) {}

// Failed does nothing.
func (NopObserver) Failed(error) {}

// Loaded does nothing.
func (NopObserver) Loaded(int, time.Duration, error) {}

// Happened does nothing.
func (NopObserver) Happened(Event) {}

// Status is the state of one instance at one moment.
type Status struct {
	RedisDown    bool  // its breaker is not closed, or a cluster node's, and reads go round it
	DatabaseDown bool  // its breaker is not closed, and misses are refused
	FilterActive bool  // the filter is fresh enough to refuse ids
	CopiesLast   bool  // the change log is fresh enough for copies to outlast the local lag
	Queries      int   // calls of Load that are running
	Queued       int   // ids that wait for one
	LocalBytes   int64 // held by local copies
}

// Status reports the cache's state, with no I/O.
func (c *Cache[K, V]) Status() Status {
	status := Status{
		RedisDown:    c.redis.down(),
		DatabaseDown: tripped(c.database.breaker),
		FilterActive: c.filter.trusted(time.Now()) != nil,
		CopiesLast:   c.changes.current(time.Now()),
		LocalBytes:   c.local.bytes.Load(),
	}
	status.Queries, status.Queued = c.database.pressure()
	return status
}
