package cachesvc

import "time"

// AsIfClockWere returns entry as a host whose clock is off by skew would have written it.
func (c *Cache[K, V]) AsIfClockWere(skew time.Duration, id K, entry []byte) ([]byte, error) {
	h, _, data, err := stored{raw: entry}.header(c.owner)
	h.filled = h.filled.Add(skew)
	return encodeEntry(c.Key(id), h, data), err
}

// MaxChanges is how many changes fill one of the follower's two maps.
const MaxChanges = maxChanges

// DecayHotKeys does now what happens every half-life.
func (c *Cache[K, V]) DecayHotKeys() { c.hot.decay(time.Now()) }

// Shortest is the shortest TTL that these lifetimes give any entry.
func (l Lifetimes) Shortest() time.Duration {
	found, _ := l.span(true)
	missing, _ := l.span(false)
	return min(found, missing)
}

// The bounds on one node's reads.
const (
	MaxGroup     = maxGroup
	MaxPipelines = maxPipelines
)

// EntryFor returns what a fill would store under key.
func (c *Cache[K, V]) EntryFor(key string, value V) []byte {
	return c.resultOf(key, Row[V]{Value: value, Version: 1}, true, time.Now(), lease{lifetimes: c.Lifetimes()}).write.entry
}
