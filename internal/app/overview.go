package app

import "context"

func (a *App) mountOverview(context.Context) error { return nil }
