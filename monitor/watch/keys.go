package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// maxScanSteps bounds a call of Keys on a Redis that is full of other keys.
const maxScanSteps = 100

// ErrBadKeyQuery means that Keys was given a prefix that is not watched, or a
// cursor that it did not make.
var ErrBadKeyQuery = errors.New("not a watched prefix, or not a cursor from Keys")

// A KeyQuery asks for some of the keys under a watched prefix.
type KeyQuery struct {
	Prefix string
	// Contains, if set, must follow the prefix somewhere in a key's name.
	Contains string
	// Cursor is empty, or what the previous call returned.
	Cursor string
	// Count is about how many keys are wanted.
	Count int
}

// A Key is a watched key and the time that it has left.
type Key struct {
	Name string
	// TTL is negative for a key that never expires.
	TTL time.Duration
}

// Prefixes returns the watched prefixes, Config.Prefix first.
func (w *Watcher) Prefixes() []string { return slices.Clone(w.prefixes) }

// Keys lists keys with SCAN, from every primary in turn, and reads no value. Go
// on with next until that is empty: a page before the last may have no key.
func (w *Watcher) Keys(ctx context.Context, query KeyQuery) (keys []Key, next string, err error) {
	var node, position uint64
	if query.Cursor != "" {
		_, err = fmt.Sscanf(query.Cursor, "%d-%d", &node, &position)
	}
	if err != nil || !slices.Contains(w.prefixes, query.Prefix) {
		return nil, "", ErrBadKeyQuery
	}
	ctx, cancel := context.WithTimeout(ctx, silenceTimeout)
	defer cancel()
	primaries, err := Primaries(ctx, w.config.Redis)
	if err != nil {
		return nil, "", err
	}
	slices.SortFunc(primaries, func(a, b Primary) int { return strings.Compare(a.Addr, b.Addr) })

	for ; node < uint64(len(primaries)); node++ {
		var found []Key
		if found, position, err = w.scanNode(ctx, primaries[node].Addr, query, position); err != nil {
			return nil, "", err
		}
		keys, query.Count = append(keys, found...), query.Count-len(found)
		if position != 0 {
			return keys, fmt.Sprintf("%d-%d", node, position), nil
		}
	}
	return keys, "", nil
}

// scanNode scans until it has query.Count keys, or reaches the end or maxScanSteps.
func (w *Watcher) scanNode(ctx context.Context, addr string, query KeyQuery, position uint64) (keys []Key, next uint64, err error) {
	client := redis.NewClient(nodeOptions(w.config.Redis, addr))
	defer client.Close()
	pattern, step := Pattern(query.Prefix), max(query.Count, 1)
	if query.Contains != "" {
		pattern, step = pattern+Pattern(query.Contains), scanStep
	}

	var names []string
	for range maxScanSteps {
		var page []string
		if page, position, err = client.Scan(ctx, position, pattern, int64(step)).Result(); err != nil {
			return nil, 0, err
		}
		if names = append(names, page...); position == 0 || len(names) >= query.Count {
			break
		}
	}
	keys, err = withTTLs(ctx, client, slices.Compact(slices.Sorted(slices.Values(names))))
	return keys, position, err
}

// withTTLs leaves out the keys that have gone, or moved, since they were listed.
func withTTLs(ctx context.Context, client *redis.Client, names []string) ([]Key, error) {
	pipe, ttls := client.Pipeline(), make([]*redis.DurationCmd, len(names))
	for i, name := range names {
		ttls[i] = pipe.PTTL(ctx, name)
	}
	_, err := pipe.Exec(ctx)
	if _, moving := redirection(err); err != nil && !moving {
		return nil, err
	}
	var keys []Key
	for i, ttl := range ttls {
		if ttl.Err() == nil && ttl.Val() != missingTTL {
			keys = append(keys, Key{Name: names[i], TTL: ttl.Val()})
		}
	}
	return keys, nil
}
