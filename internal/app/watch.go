package app

import "context"

// WatchFlags are flags of `shelflife serve`.
type WatchFlags struct{}

type watchPart struct{}

func (a *App) startWatcher(context.Context) error { return nil }
