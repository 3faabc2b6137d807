package cachesvc

import (
	"context"
	"slices"
)

// Refresh runs an ordinary fill for each id, whatever Redis holds for it. The
// entry is replaced in place, so no reader meets a miss.
//
// It passes over an id whose lease is held, and the holder may have read an
// older row. Only a [Cache.Look] afterwards tells what is cached.
func (c *Cache[K, V]) Refresh(ctx context.Context, ids []K) error {
	var firstErr error
	for group := range slices.Chunk(ids, maxGroup) {
		flights, err := c.startRefresh(group)
		if err != nil {
			return err
		}
		for _, f := range flights {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-f.done:
			}
			if firstErr == nil {
				firstErr = f.err
			}
		}
	}
	return firstErr
}

// startRefresh joins no flight under way, which may have read before the call.
func (c *Cache[K, V]) startRefresh(ids []K) ([]*flight[K, V], error) {
	flights := make([]*flight[K, V], len(ids))
	byNode := map[*node][]*flight[K, V]{}
	for i, id := range ids {
		flights[i] = c.newFlight(id, EventRefresh)
		n := c.redis.nodeOf(flights[i].key)
		byNode[n] = append(byNode[n], flights[i])
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, ErrClosed
	}
	for _, group := range byNode {
		c.spawn(c.fill, group)
	}
	return flights, nil
}
