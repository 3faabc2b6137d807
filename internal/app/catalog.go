package app

import "context"

type catalogPart struct{}

func (a *App) openCatalog(context.Context) error { return nil }

func (a *App) mountCatalog(context.Context) error { return nil }
