package app

import "context"

func (a *App) mountSheets(context.Context) error { return nil }
