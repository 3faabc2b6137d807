package app

import "context"

type promisePart struct{}

func (a *App) startPromise(context.Context) error { return nil }
