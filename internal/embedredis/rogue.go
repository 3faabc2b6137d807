package embedredis

import (
	"context"
	"fmt"
	"strings"
)

const (
	rogueName = "demo-rogue-caller"
	rogueKeys = 20
)

// PlayRogue stands in for another team's client: it connects under a name
// of its own and deletes some of the keys that begin with prefix. It returns
// how many it deleted, which is 0 when none is cached.
//
// This is the product's only DEL, and it can reach no server but this one.
func (s *Server) PlayRogue(ctx context.Context, prefix string) (int, error) {
	var keys []string
	for _, key := range s.redis.Keys() {
		if strings.HasPrefix(key, prefix) && len(keys) < rogueKeys {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return 0, nil
	}
	deleted, err := s.rogue.Del(ctx, keys...).Result()
	if err != nil {
		return 0, fmt.Errorf("play the rogue caller: %w", err)
	}
	return int(deleted), nil
}
