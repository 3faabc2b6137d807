package watch

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// dropResharding removes the candidates that are only keys moving between nodes.
// MIGRATE is announced as "del" on the source and "restore" on the target.
func (s *session) dropResharding(ctx context.Context, candidates []candidate) ([]candidate, error) {
	// MIGRATE sends RESTORE-ASKING, which is counted apart from RESTORE.
	if time.Since(s.restoredAt) > silenceTimeout {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.cause == "restore" })
	}

	var deleted []string
	for _, c := range candidates {
		if c.cause == "del" {
			deleted = append(deleted, c.key)
		}
	}
	here, err := askTTLs(ctx, s.client, deleted)
	if err != nil {
		return nil, err
	}
	redirected := map[string][]string{} // keys, by the node that should have them
	for key, ttl := range here {
		if addr, moving := redirection(ttl.Err()); moving {
			addr = resolveAgainst(s.addr, addr)
			redirected[addr] = append(redirected[addr], key)
		}
	}
	there := map[string]*redis.DurationCmd{}
	for addr, keys := range redirected {
		target := redis.NewClient(nodeOptions(s.config.Redis, addr))
		ttls, err := askTTLs(ctx, target, keys)
		_ = target.Close()
		if err != nil {
			return nil, err
		}
		maps.Copy(there, ttls)
	}

	return slices.DeleteFunc(candidates, func(c candidate) bool {
		ttl, moving := there[c.key]
		if !moving || c.cause != "del" {
			return false
		}
		// A key that is on neither node was deleted, unless it may have expired
		// since it moved.
		return ttl.Val() != missingTTL || !time.Now().Before(c.deadline)
	}), nil
}

// askTTLs asks a node for each key, even if it is still importing the slot.
func askTTLs(ctx context.Context, client *redis.Client, keys []string) (map[string]*redis.DurationCmd, error) {
	pipe := client.Pipeline()
	ttls := make(map[string]*redis.DurationCmd, len(keys))
	for _, key := range keys {
		pipe.Do(ctx, "ASKING")
		ttls[key] = pipe.PTTL(ctx, key)
	}
	if _, err := pipe.Exec(ctx); err != nil && !isRedisError(err) {
		return nil, err
	}
	return ttls, nil
}

// redirection returns the node that a MOVED or ASK answer points to.
func redirection(err error) (addr string, ok bool) {
	if !isRedisError(err) {
		return "", false
	}
	words := strings.Fields(err.Error())
	if len(words) != 3 || words[0] != "MOVED" && words[0] != "ASK" {
		return "", false
	}
	return words[2], true
}
