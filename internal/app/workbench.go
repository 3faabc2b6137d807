package app

import "context"

func (a *App) mountWorkbench(context.Context) error { return nil }
