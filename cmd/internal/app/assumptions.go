package app

import (
	"context"
	"errors"
	"time"

	"github.com/shelflife/shelflife/catalog/publish"
	"github.com/shelflife/shelflife/internal/database"
	"github.com/shelflife/shelflife/internal/loop"
	"github.com/shelflife/shelflife/internal/redisconn"
	"github.com/shelflife/shelflife/monitor/incident"
)

var (
	errRedisReplica  = errors.New("--redis leads to a replica")
	errStaleSettings = errors.New("the settings have not been read for 10 s")
	errClone         = errors.New("this Redis has entries from a database server that the database has no record of")
)

// checkAssumptions raises an incident while this instance's servers are not what
// the promise assumes. A server that does not answer has an incident of its own.
func checkAssumptions(life *lifecycle, deps publisherDeps, publisher *publish.Publisher) {
	check := func(scope string, check func(context.Context) error) {
		life.background(func(ctx context.Context) { deps.outages.RunCheck(ctx, scope, check, deps.desk) })
	}
	check(incident.ScopeReadOnly, func(ctx context.Context) error {
		if err := deps.db.CheckPrimary(ctx); errors.Is(err, database.ErrReadOnly) {
			return err
		}
		return nil
	})

	check(incident.ScopeSettings, func(ctx context.Context) error {
		if deps.settings.Stale() && deps.db.CheckPrimary(ctx) == nil {
			return errStaleSettings
		}
		return nil
	})

	var replica bool
	check(incident.ScopeRedisReplica, func(ctx context.Context) error {
		if is, err := redisconn.IsReplica(ctx, deps.redis.client); err == nil {
			replica = is
		}
		if !replica {
			return nil
		}
		publisher.Distrust(publish.RedisReplica)
		return errRedisReplica
	})

	life.repeat(loop.Loop{Name: "origins_sync", Every: time.Second, Timeout: 2 * time.Second}, deps.cache.origins.Sync)
	check(incident.ScopeClone, func(context.Context) error {
		if deps.cache.origins.MetCopy() {
			return errClone
		}
		return nil
	})
}
