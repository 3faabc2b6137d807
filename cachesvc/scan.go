package cachesvc

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// ErrBadCursor means that Scan was given a cursor that it did not make.
var ErrBadCursor = errors.New("cachesvc: not a cursor from Scan")

// maxScanSteps bounds a call of Scan on a Redis that is full of other keys.
const maxScanSteps = 100

// Scan lists about n ids that have a key in Redis, in no order, from every
// primary in turn. Begin with an empty cursor, and go on with next until that is
// empty. As with SCAN, which it uses, a page may be empty and an id may recur.
func (c *Cache[K, V]) Scan(ctx context.Context, cursor string, n int) (ids []K, next string, err error) {
	var node, position uint64
	if cursor != "" {
		if _, err := fmt.Sscanf(cursor, "%d-%d", &node, &position); err != nil {
			return nil, "", ErrBadCursor
		}
	}
	ctx, cancel := context.WithTimeout(ctx, max(lookTimeout, c.limits.RedisTimeout))
	defer cancel()
	nodes, err := primaries(ctx, c.redis.client)
	if err != nil {
		return nil, "", fmt.Errorf("cachesvc: scan: %w", err)
	}

	literal := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)
	pattern := literal.Replace(c.prefix) + "*" + c.suffix
	for step := 0; node < uint64(len(nodes)); step++ {
		if step == maxScanSteps || len(ids) >= max(n, 1) {
			return ids, fmt.Sprintf("%d-%d", node, position), nil
		}
		var keys []string
		if keys, position, err = nodes[node].Scan(ctx, position, pattern, int64(n)).Result(); err != nil {
			return nil, "", fmt.Errorf("cachesvc: scan: %w", err)
		}
		for _, key := range keys {
			if id, ok := c.ID(key); ok {
				ids = append(ids, id)
			}
		}
		if position == 0 {
			node++
		}
	}
	return ids, "", nil
}

// ID is the inverse of [Cache.Key].
func (c *Cache[K, V]) ID(key string) (id K, ok bool) {
	text, err := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(key, c.prefix), c.suffix))
	if value := reflect.ValueOf(&id).Elem(); value.Kind() == reflect.String {
		value.SetString(text)
	} else {
		_, err = fmt.Sscan(text, &id)
	}
	return id, err == nil && c.Key(id) == key
}

// primaries returns the servers that hold keys, in an order that lasts.
func primaries(ctx context.Context, client redis.UniversalClient) ([]redis.Cmdable, error) {
	cluster, ok := client.(*redis.ClusterClient)
	if !ok {
		return []redis.Cmdable{client}, nil
	}
	var mu sync.Mutex
	var nodes []redis.Cmdable
	err := cluster.ForEachMaster(ctx, func(_ context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		nodes = append(nodes, node)
		return nil
	})
	slices.SortFunc(nodes, func(a, b redis.Cmdable) int {
		return strings.Compare(a.(*redis.Client).Options().Addr, b.(*redis.Client).Options().Addr)
	})
	return nodes, err
}
