package app

import "context"

// CacheFlags are flags of `shelflife serve`.
type CacheFlags struct{}

type cachePart struct{}

func (a *App) startCache(context.Context) error { return nil }
