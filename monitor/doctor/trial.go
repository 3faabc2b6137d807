package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shelflife/shelflife/cachesvc"
)

// trialEntries is enough to reach several shards.
const trialEntries = 16

// tryCache runs a real cache on ids that no product can have: it fills them,
// looks at them as a confirmation does, and reads them as a list does.
func tryCache(ctx context.Context, client redis.UniversalClient, prefix string) error {
	ids, rows := make([]string, trialEntries), map[string]cachesvc.Row[bool]{}
	for i := range ids {
		ids[i] = "doctor-" + rand.Text()[:8]
		rows[ids[i]] = cachesvc.Row[bool]{Version: 1}
	}
	source := cachesvc.Source[string, bool]{
		Load: func(context.Context, []string) (map[string]cachesvc.Row[bool], error) { return rows, nil },
	}
	limits := cachesvc.DefaultLimits()
	limits.LocalBytes, limits.RedisTimeout = 0, serverTimeout/2
	cache, err := cachesvc.New(source, cachesvc.Options{Redis: client, Prefix: prefix, Limits: limits, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	defer cache.Close()

	if err := cache.Refresh(ctx, ids); err != nil {
		return err
	}
	sightings, err := cache.Look(ctx, ids)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(sightings, func(s cachesvc.Sighting) bool { return !s.Cached }) {
		return errors.New("a script does not find an entry that was just stored")
	}
	answers, err := cache.GetMany(ctx, ids)
	if slices.ContainsFunc(answers, func(a cachesvc.Answer[bool]) bool { return a.Tier != cachesvc.TierRedis }) {
		return errors.New("GET does not find an entry that a script has just stored")
	}
	return err
}
