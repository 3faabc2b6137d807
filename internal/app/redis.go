package app

import "context"

// RedisFlags are flags of `shelflife serve`.
type RedisFlags struct{}

type redisPart struct{}

func (a *App) openRedis(context.Context) error { return nil }
